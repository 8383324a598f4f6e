"""Just enough of a language client to edit one file in rust-analyzer and ask about it."""

import json
import subprocess

CONTENT_MODIFIED = -32801


class Editor:
    def __init__(self, root, file):
        self.uri, self.version, self.requests, self.is_ready = file.as_uri(), 0, 0, False
        self.server = subprocess.Popen(
            ["rust-analyzer"], cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.request("initialize", {
            "rootUri": root.as_uri(),
            "capabilities": {"experimental": {"serverStatusNotification": True}},
            "initializationOptions": {"checkOnSave": False, "cachePriming": {"enable": False}},
        })
        self.notify("initialized", {})
        while not self.is_ready:
            self.receive()
        document = {"uri": self.uri, "languageId": "rust", "version": 0, "text": file.read_text()}
        self.notify("textDocument/didOpen", {"textDocument": document})

    def close(self):
        self.request("shutdown", None)
        self.notify("exit", None)
        self.server.wait()

    def show(self, text):
        """Replaces the open file's text, without saving it."""
        self.version += 1
        self.notify("textDocument/didChange", {
            "textDocument": {"uri": self.uri, "version": self.version},
            "contentChanges": [{"text": text}],
        })

    def ask(self, question, **details):
        return self.request(f"textDocument/{question}", {"textDocument": {"uri": self.uri}, **details})

    def request(self, method, params):
        self.requests += 1
        self.notify(method, params, id=self.requests)
        while "method" in (reply := self.receive()):
            pass
        if reply.get("error", {}).get("code") == CONTENT_MODIFIED:
            return self.request(method, params)
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']['message']}")
        return reply.get("result")

    def notify(self, method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def receive(self):
        headers = dict(line.split(b": ") for line in iter(lambda: self.server.stdout.readline().strip(), b""))
        if not headers:
            raise RuntimeError("rust-analyzer has stopped")
        message = json.loads(self.server.stdout.read(int(headers[b"Content-Length"])))
        if message.get("method") == "experimental/serverStatus":
            status = message["params"]
            if status["quiescent"] and status["health"] != "ok":
                raise RuntimeError(status["message"])
            self.is_ready = status["quiescent"]
        return message
