#!/usr/bin/env node
import { main } from './program';

// A reader such as `head` may close the pipe early, which is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

void main(process.argv.slice(2), process).then((status) => {
  process.exitCode = status;
});
