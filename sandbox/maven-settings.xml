<?xml version="1.0" encoding="UTF-8"?>
<!-- Druid's POM names repositories besides Maven Central. Every jar is on Central, so none is asked. -->
<settings xmlns="http://maven.apache.org/SETTINGS/1.2.0">
  <mirrors>
    <mirror>
      <id>central-only</id>
      <mirrorOf>*,!central</mirrorOf>
      <url>http://blocked.invalid/</url>
      <blocked>true</blocked>
    </mirror>
  </mirrors>
</settings>
