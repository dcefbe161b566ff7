"use client";

import { type CSSVariablesResolver, createTheme, MantineProvider } from "@mantine/core";
import { QueryClientProvider } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { queryClient } from "./api";

const theme = createTheme({
  primaryColor: "indigo",
  primaryShade: 8,
  defaultRadius: "md",
  headings: {
    fontWeight: "600",
    sizes: { h1: { fontSize: "1.625rem" }, h2: { fontSize: "1.125rem" }, h3: { fontSize: "1rem" } },
  },
  components: { Table: { defaultProps: { verticalSpacing: 6, fz: "sm" } } },
});

/** Mantine's own greys and tints are too pale to read. */
const contrast: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    "--mantine-color-dimmed": "#5c636a",
    "--mantine-color-error": "#c92a2a",
    "--mantine-color-indigo-light-color": "#2b3f9f",
    "--mantine-color-blue-light-color": "#14508a",
    "--mantine-color-green-light-color": "#1d662c",
    "--mantine-color-yellow-light-color": "#7a4a00",
    "--mantine-color-orange-light-color": "#9c3508",
    "--mantine-color-red-light-color": "#a61e1e",
  },
  dark: {
    "--mantine-color-dimmed": "#b0b0b0",
    "--mantine-color-anchor": "#91a7ff",
    "--mantine-color-error": "#ff8787",
  },
});

export const Providers = ({ children }: { children: ReactNode }) => (
  <MantineProvider theme={theme} cssVariablesResolver={contrast} defaultColorScheme="auto">
    <QueryClientProvider client={queryClient}>{children}</QueryClientProvider>
  </MantineProvider>
);
