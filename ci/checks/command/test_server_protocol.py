"""A server in another language is judged, and one that breaks the protocol is told how."""

import sys

from command import BUILD, PLAIN, ROOT, CommandTest

CASE = "clone self=float32[3,7]"

PYTHON_SERVER = """#!{python} -B
import os, struct, sys
sys.path.append({folder!r})
import _protocol as protocol

def answer(call):
    self = call.arguments["self"]
    elements = call.buffers[self.buffer].contents
    changed = []
    {in_call}
    return protocol.Reply(0, "", [protocol.Result(self.dtype, self.sizes, [], elements)], changed)

server = protocol.Server.on_standard_streams()
{before}
declared = protocol.declaration("in_python", protocol.RETURNS_RESULTS, ["clone"])
server.serve(lambda: server.session(declared, answer))
"""


class Protocol(CommandTest):
    def replay_on_python(self, in_call="", before=""):
        folder, script = str(ROOT / "ci/command/python/stridewise"), self.folder / "server"
        text = PYTHON_SERVER.format(
            python=sys.executable, folder=folder, in_call=in_call, before=before
        )
        script.write_text(text)
        script.chmod(0o755)
        return self.replay("", CASE, "--jobs", 1, target=script)

    def test_a_server_in_python_is_judged(self):
        self.assert_status(self.replay_on_python(), 0)
        for in_call, message in [
            ("elements = elements[::-1]", "elements differ"),
            (
                "changed = [(self.buffer, bytes([elements[0] ^ 1]) + elements[1:])]",
                "changed byte 0 of its input self",
            ),
            ("os.abort()", "aborted"),
            ("raise KeyError('no kernel')", "exited with status 1"),
        ]:
            with self.subTest(in_call):
                self.assertIn(message, self.only_finding(self.replay_on_python(in_call))["message"])

    def test_a_reply_that_breaks_the_protocol_is_a_crash_that_says_how(self):
        for in_call, message in [
            ("server._send(b'oops')", 'sent "oops'),
            ("server._send(b'SW-DONE\\n' + struct.pack('<2q', 0, -5))", "sent -5 as the length"),
            ("elements = elements[1:]", "as the length of a result"),
            ("changed = [(self.buffer, elements + bytes(1))]", "as the length of a buffer"),
            ("os.kill(os.getppid(), 9); os._exit(0)", "SIGKILL"),
        ]:
            with self.subTest(in_call):
                finding = self.only_finding(self.replay_on_python(in_call))
                self.assertEqual(finding["kind"], "crash")
                self.assertIn(message, finding["message"])

    def test_a_server_that_cannot_be_used_is_explained(self):
        server = BUILD / "targets/faulty_server"
        for run, sentence in [
            (self.replay_on_python(before="protocol.PROTOCOL_VERSION = 7"), "protocol version 7"),
            (self.replay("wrong_version", CASE, target=server), "declares interface version 99"),
            (self.replay("", CASE, "--runner", "echo Welcome;", target=server), 'sent "Welcome'),
            (self.replay("", CASE, "--runner", "no-such-runner", target=server), "not found"),
            (self.replay("", CASE, "--runner", "env", target="./absent"), "status 127"),
            (self.replay("", CASE, target="/bin/true"), "is it linked with"),
        ]:
            self.assert_status(run, 3, sentence)
        run = self.run_command("gate", "--runner", "env", "--target", PLAIN)
        self.assert_status(run, 2, "is a shared library")
        self.assert_status(self.run_command("gate", "--runner", "env"), 2, "--target")
