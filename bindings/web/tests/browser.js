// Starts the Chromium that CHROMIUM names, or else the one on the PATH, with no GPU and no network of its own.
import { execSync } from "node:child_process";
import { chromium } from "playwright-core";

export const launch = () =>
  chromium.launch({
    executablePath: process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim(),
    args: ["--use-angle=swiftshader", "--disable-quic", "--disable-background-networking", "--disable-sync"],
  });
