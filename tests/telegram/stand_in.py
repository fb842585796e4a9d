"""Telegram's Bot API on loopback, as far as a long-polling bot in private chats uses it, and as strict.

It follows the API's descriptions of getUpdates, sendMessage, answerCallbackQuery and ResponseParameters.
"""

import contextlib
import itertools
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TEXT_LIMIT, ANSWER_LIMIT, CALLBACK_BYTES = 4096, 200, 64
BOT = {"id": 424242, "is_bot": True, "first_name": "Bot", "username": "room_bot"}


class Refusal(Exception):
    def __init__(self, code, description, **parameters):
        self.body = {"ok": False, "error_code": code, "description": description}
        self.body |= {"parameters": parameters} if parameters else {}


def length_of(text):
    """Telegram measures text in UTF-16 units, so an emoji may count twice."""
    return len(text.encode("utf-16-le")) // 2


def person(user):
    return {"id": user, "is_bot": False, "first_name": f"User {user}"}


def buttons_of(message):
    rows = message.get("reply_markup", {}).get("inline_keyboard", [])
    return {button["text"]: button.get("callback_data", "") for row in rows for button in row}


class StandIn:
    def __init__(self, token, chats):
        self.sent = []  # the messages that it accepted
        self.calls = []  # every (method, parameters), accepted or not
        self.violations = []  # what a correct bot never causes
        self.updates = []  # not yet confirmed
        self.unanswered = set()  # button presses that still show a spinner
        self.blocked_by = set()
        self.outage = None  # "drop", "gateway", or a Refusal
        self.confirms = True  # False loses every confirmation, as if the bot had died before making it
        self.on_call = lambda method: None
        self._token, self._chats = token, set(chats)
        self._changed = threading.Condition()
        self._message_ids, self._update_ids = itertools.count(1), itertools.count(700_000_001)
        self._poll = self._retry_after = self._flooded_until = 0
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", "0")))
                if answer := stand_in._respond(self.path, self.headers.get_content_type(), body):
                    with contextlib.suppress(ConnectionError):
                        self.send_response(answer[0])
                        self.send_header("Content-Length", str(len(answer[1])))
                        self.end_headers()
                        self.wfile.write(answer[1])

            def log_message(self, *args):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.interrupt_poll()
        self._server.shutdown()
        self._server.server_close()

    def interrupt_poll(self):
        """What a second poller with the same token does to the first."""
        with self._changed:
            self._poll += 1
            self._changed.notify_all()

    def flood(self, seconds):
        """The next message is one too many."""
        self._retry_after = seconds

    def calls_of(self, method):
        return [parameters for name, parameters in self.calls if name == method]

    def write(self, user, text=None, replying_to=None, chat=None, **content):
        message = {"message_id": next(self._message_ids), "date": int(time.time()), "from": person(user),
                   "chat": chat or {"id": user, "type": "private"}, **content}
        message |= {"text": text} if text else {}
        message |= {"reply_to_message": replying_to} if replying_to else {}
        self._chats.add(user)
        return self._push(message=message)

    def press(self, user, message, label, data=None):
        query = f"query-{next(self._message_ids)}"
        self.unanswered.add(query)
        return self._push(callback_query={"id": query, "from": person(user), "message": message, "chat_instance": "1",
                                          "data": data or buttons_of(message)[label]})

    def _push(self, **content):
        with self._changed:
            self.updates.append({"update_id": next(self._update_ids), **content})
            self._changed.notify_all()
            return self.updates[-1]

    def _violation(self, description):
        self.violations.append(description)
        return Refusal(400, f"Bad Request: {description}")

    def _respond(self, path, content_type, body):
        token, _, method = path.removeprefix("/bot").partition("/")
        methods = {"getUpdates": self._get_updates, "sendMessage": self._send_message,
                   "answerCallbackQuery": self._answer_callback_query}
        try:
            try:
                parameters = json.loads(body.decode()) if content_type == "application/json" else {}
            except ValueError:
                raise self._violation("the body must be JSON in UTF-8") from None
            self.on_call(method)
            outage = self.outage
            self.calls.append((method, parameters))
            if isinstance(outage, Refusal):
                raise outage
            if outage:
                return (502, f"<html>Bad gateway for {path}</html>".encode()) if outage == "gateway" else None
            if token != self._token:
                raise Refusal(401, "Unauthorized")
            if method not in methods:
                self.violations.append(f"there is no method {method}")
                raise Refusal(404, "Not Found")
            with self._changed:
                return 200, json.dumps({"ok": True, "result": methods[method](**parameters)}).encode()
        except Refusal as refusal:
            return refusal.body["error_code"], json.dumps(refusal.body).encode()

    def _get_updates(self, offset=0, limit=100, timeout=0, allowed_updates=()):
        if timeout <= 0:
            self.violations.append("short polling is for testing only")
        if self.confirms:
            self.updates = [update for update in self.updates if update["update_id"] >= offset]
        self.interrupt_poll()
        poll = self._poll

        def due():
            return [update for update in self.updates if update["update_id"] >= offset
                    and (not allowed_updates or update.keys() & set(allowed_updates))][:limit]

        self._changed.wait_for(lambda: poll != self._poll or due(), timeout)
        if poll != self._poll:
            raise Refusal(409, "Conflict: terminated by other getUpdates request")
        return due()

    def _send_message(self, chat_id=None, text="", **options):
        if time.monotonic() < self._flooded_until:
            self.violations.append("a message came before retry_after had passed")
            self._retry_after = 1
        if pause := self._retry_after:
            self._retry_after, self._flooded_until = 0, time.monotonic() + pause
            raise Refusal(429, f"Too Many Requests: retry after {pause}", retry_after=pause)
        if chat_id not in self._chats:
            raise Refusal(400, "Bad Request: chat not found")
        if chat_id in self.blocked_by:
            raise Refusal(403, "Forbidden: bot was blocked by the user")
        if not text.strip():
            raise self._violation("message text is empty")
        if length_of(text) > TEXT_LIMIT:
            raise self._violation("message is too long")
        if "parse_mode" in options:
            raise self._violation("markup is not checked here, so it must not be used")
        if not all(1 <= len(data.encode()) <= CALLBACK_BYTES for data in buttons_of(options).values()):
            raise self._violation("BUTTON_DATA_INVALID")
        self.sent.append({"message_id": next(self._message_ids), "date": int(time.time()), "from": BOT,
                          "chat": {"id": chat_id, "type": "private"}, "text": text.strip(), **options})
        return self.sent[-1]

    def _answer_callback_query(self, callback_query_id=None, text="", **_options):
        if length_of(text) > ANSWER_LIMIT:
            raise self._violation("the answer is too long")
        if callback_query_id not in self.unanswered:
            raise Refusal(400, "Bad Request: query is too old or its ID is invalid")
        self.unanswered.remove(callback_query_id)
        return True
