"""A client for Codex's app server, over standard streams or the shared socket."""

import itertools
import json
import socket
import struct
import threading

PATIENCE = 30  # seconds; only a failing test waits this long


class Client:
    """JSON-RPC. `answer` gives the result for each request that the server makes."""

    def __init__(self, send, incoming, answer):
        self.messages = []
        self._send, self._answer = send, answer
        self._changed = threading.Condition()
        self._ids = itertools.count(1)
        threading.Thread(target=self._pump, args=(incoming,), daemon=True).start()
        self.call("initialize", clientInfo={"name": "acceptance", "version": "0"},
                  capabilities={"experimentalApi": True})
        self._write({"method": "initialized"})

    def _write(self, message):
        with self._changed:
            self._send(json.dumps(message).encode())

    def _reply(self, request):
        self._write({"id": request["id"], "result": self._answer(request)})

    def _pump(self, incoming):
        for raw in incoming:
            message = json.loads(raw)
            with self._changed:
                self.messages.append(message)
                self._changed.notify_all()
            if "method" in message and "id" in message:
                # An answer may make calls of its own, whose replies this thread must go on reading.
                threading.Thread(target=self._reply, args=(message,), daemon=True).start()

    def wait(self, what, match, since=0):
        with self._changed:
            found = self._changed.wait_for(lambda: next(filter(match, self.messages[since:]), None), PATIENCE)
        if found is None:
            raise AssertionError(f"timed out waiting for {what}")
        return found

    def call(self, method, **params):
        number, since = next(self._ids), len(self.messages)
        self._write({"id": number, "method": method, "params": params})
        reply = self.wait(method, lambda message: message.get("id") == number and "method" not in message, since)
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply["result"]

    def notifications(self, method, thread):
        return [message["params"] for message in self.messages
                if message.get("method") == method and message["params"].get("threadId") == thread]


def over_stdio(process, answer):
    def send(data):
        process.stdin.write(data + b"\n")
        process.stdin.flush()

    return Client(send, process.stdout, answer)


def over_socket(connection: socket.socket, answer):
    """The shared server speaks WebSocket."""
    connection.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                       b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n")
    stream = connection.makefile("rb")
    if b" 101 " not in stream.readline():
        raise RuntimeError("the WebSocket upgrade was refused")
    while stream.readline().strip():
        pass
    text, close, ping, pong = 1, 8, 9, 10

    def send(data, opcode=text):
        size = len(data)
        length = bytes([0x80 | size]) if size < 126 else struct.pack(">BH", 0xFE, size)
        connection.sendall(bytes([0x80 | opcode]) + length + bytes(4) + data)  # a mask of zeros changes nothing

    def messages():
        message = b""
        with stream:
            while len(head := stream.read(2)) == 2 and (opcode := head[0] & 15) != close:
                size = head[1] & 127
                if size >= 126:
                    size = int.from_bytes(stream.read(2 if size == 126 else 8), "big")
                data = stream.read(size)
                if opcode == ping:
                    send(data, pong)
                elif opcode < close:
                    message += data
                    if head[0] & 0x80:
                        yield message
                        message = b""

    return Client(send, messages(), answer)
