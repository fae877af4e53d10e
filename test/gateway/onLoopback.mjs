// Loaded ahead of the reference server, which would otherwise listen on every address.
import { Server } from 'node:net';

const { listen } = Server.prototype;
Server.prototype.listen = function () {
  return listen.call(this, 0, '127.0.0.1', () => console.log(`http://127.0.0.1:${this.address().port}/mcp`));
};
