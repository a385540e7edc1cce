import type { Terminal } from './terminal';

const QUIET_MS = 2000;
const REDRAW_MS = 100;
const LOG_MS = 10_000;
const CLEAR_LINE = '\r\u001b[K';

/** Tells on standard error how far a long simulation is. A short one says nothing. */
export class Progress {
  private readonly start = performance.now();
  private readonly redraws: boolean;
  private due = this.start + QUIET_MS;
  private isOnScreen = false;

  constructor(private readonly terminal: Terminal) {
    this.redraws = terminal.stderr.isTTY === true && terminal.env.TERM !== 'dumb';
  }

  report(done: number, total: number): void {
    const now = performance.now();
    if (now < this.due || done === total) return;
    this.due = now + (this.redraws ? REDRAW_MS : LOG_MS);
    const seconds = Math.ceil(((now - this.start) * (total - done)) / done / 1000);
    const line = `Simulated ${done} of ${total} runs, about ${seconds} s left`;
    this.terminal.stderr.write(this.redraws ? CLEAR_LINE + line : `${line}\n`);
    this.isOnScreen = this.redraws;
  }

  end(): void {
    if (this.isOnScreen) this.terminal.stderr.write(CLEAR_LINE);
  }
}
