<?xml version="1.0" encoding="UTF-8"?>
<!-- Names the jars of the sandbox's Druid. Nothing is built from it. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>henge</groupId>
  <artifactId>sandbox-druid</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <properties>
    <druid.version>33.0.0</druid.version>
  </properties>

  <!-- Druid's own POM pins the library versions that it was tested with. -->
  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.apache.druid</groupId>
        <artifactId>druid</artifactId>
        <version>${druid.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.apache.druid</groupId>
      <artifactId>druid-services</artifactId>
      <version>${druid.version}</version>
      <exclusions>
        <!-- Not on Maven Central, and only needed for host metrics. -->
        <exclusion>
          <groupId>org.hyperic</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.druid.extensions</groupId>
      <artifactId>druid-datasketches</artifactId>
      <version>${druid.version}</version>
    </dependency>
  </dependencies>
</project>
