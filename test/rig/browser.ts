import { chromium } from 'playwright-core';
import { findProgram } from '../../adapters/toolchains/toolchains.ts';

const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
];

export function launchBrowser() {
  return chromium.launch({ executablePath: findProgram('chromium'), args: QUIET });
}
