// A host for any UCI program on standard input and output.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

export class Host {
  /**
   * @param {string} program
   * @param {string[]} args
   */
  constructor(program, args = []) {
    this.child = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
    this.ended = once(this.child, "close");
    this.lines = createInterface({ input: this.child.stdout })[Symbol.asyncIterator]();
  }

  /** @param {string} commands */
  send(commands) {
    this.child.stdin.write(`${commands}\n`);
  }

  /**
   * The answer, up to and including the line that matches `last`.
   * @param {string} commands
   * @param {RegExp} last
   */
  async ask(commands, last) {
    this.send(commands);
    /** @type {string[]} */
    const answer = [];
    for (;;) {
      const { done, value } = await this.lines.next();
      if (done) throw new Error(`no ${last} after: ${answer.join("\n")}`);
      answer.push(value);
      if (last.test(value)) return answer;
    }
  }

  /**
   * All that the commands print before `readyok`.
   * @param {string} commands
   */
  async sync(commands) {
    return (await this.ask(`${commands}\nisready`, /^readyok$/)).slice(0, -1);
  }

  /** @returns {Promise<number>} The exit status. */
  async quit() {
    this.send("quit");
    return (await this.ended)[0];
  }
}
