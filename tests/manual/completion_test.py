"""Pressing Tab in real bash, zsh and fish, with the script sourced or installed as a file."""

import re
import shlex
from pathlib import Path

from case import SOURCE, Case, add_tests

PROMPT = "ready>"
ODD_NAME = r"""a:b $(touch x) `id` "it's" \n [*] é"""

# What is typed after `control-room`, and the words that the shell then has. A Z shows where the cursor was left.
EVERYDAY = {
    "appr\tZ": "approve Z",
    "approve --skip\t": "approve --skip-checks",
    "approve \t": "approve T0003",
    "approve -m 'Two words' \t": "approve -m 'Two words' T0003",
    "add --from-doc do\taud\t": "add --from-doc docs/audit.md",
}
THOROUGH = EVERYDAY | {
    "request-ap\t-and\t": "request-approve-and-pause",
    "help telem\t": "help telemetry",
    "completion z\t": "completion zsh",
    "config un\t": "config unset",
    "remember --kind le\t": "remember --kind lesson",
    "remember --kind=le\t": "remember --kind=lesson",
    "decide --impact=low --confidence h\t": "decide --impact=low --confidence high",
    "status T2\t": "status T2",
    "status t2\tZ": "status T2 Z",
    "approve T0\t": "approve T0003",
    "approve --task=\t": "approve --task=T0003",
    "path \t": "path T0003",
    "move T4 --before T1\tZ": "move T4 --before T1Z",
    "status 2\tZ": "status 2 Z",
    "status --task T3 \t": "status --task T3",
    "--vers\t": "--version",
    "queue --he\t": "queue --help",
    "forget \t": "forget M001",
    "config set che\tZ": "config set check.Z",
    "config list time\t": "config list time",
    "reopen \t": "reopen T0001",
    "move \t": "move T0004",
    "move --after T3 \t": "move --after T3 T0004",
    "card --allow '' --go\t": "card --allow '' --goal",
    "add Name --agent wr\t": "add Name --agent writer",
    "config set work.ret\t": "config set work.retries",
    "config get agent.w\t": "config get agent.writer",
    "schedule --every daily@03:00 pa\t": "schedule --every daily@03:00 pause",
    "schedule pause \t": "schedule pause S1",
    "docs link docs/two\t": "docs link 'docs/two words.md'",
    "add --from-doc=docs/au\t": "add --from-doc=docs/audit.md",
    "resolve docs/au\t": "resolve docs/audit.md",
    "resolve T3 docs/au\t": "resolve T3 docs/audit.md",
    "queue AGE\t": "queue AGE",
    "resume AGE\t": "resume AGE",
    "appr T3\x02\x02\x02\t": "approve T3",
}
OUTSIDE_A_PROJECT = {
    "ini\t": "init",
    "status T\t": "status T",
    "status --project-root rep\tdo\t": "status --project-root repo/docs",
    "approve --project-root repo \t": "approve --project-root repo T0003",
}


class CompletionTest(Case):
    def setUp(self):
        super().setUp()
        self.write("docs/audit.md")
        self.write("docs/two words.md")
        self.set_up_project()
        self.text("approve", self.start("Finished")[0], "-m", "Nothing")
        self.add("Planned")
        self.text("run", self.add(ODD_NAME))
        self.text("enqueue", self.add("Waiting"))

    def install(self, shell, place):
        self.write(place, (SOURCE / f"completions/control-room.{shell}").read_text(), self.home / ".local/share")

    def open_bash(self, installed):
        loading = 'eval "$(control-room completion bash)"'
        if installed:
            self.install("bash", "bash-completion/completions/control-room")
            loaders = [Path(prefix, "share/bash-completion/bash_completion") for prefix in
                       ("/usr", "/usr/local", "/opt/homebrew")]
            self.assertTrue(any(map(Path.exists, loaders)), "Install bash-completion.")
            loading = f"source {next(filter(Path.exists, loaders))}"
        return self.open_terminal("bash", "--rcfile", self.write("bashrc", f"{loading}\nPS1='{PROMPT}'\n", self.home))

    def open_zsh(self, installed):
        loading = "source <(control-room completion zsh)"
        if installed:
            self.install("zsh", "zsh/site-functions/_control-room")
            loading = "fpath+=~/.local/share/zsh/site-functions; autoload -Uz compinit; compinit -u -D"
        self.write(".zshrc", f"{loading}\nbindkey -e\nPS1='{PROMPT}'\n", self.home)
        return self.open_terminal("zsh", "--no-globalrcs")

    def open_fish(self, installed):
        loading = "control-room completion fish | source"
        if installed:
            self.install("fish", "fish/vendor_completions.d/control-room.fish")
            loading = ""
        # Without this folder, fish would set about reading every man page in the background.
        for parent in (".local/share", ".cache"):
            (self.home / parent / "fish/generated_completions").mkdir(parents=True)
        self.write(".config/fish/config.fish", f"{loading}\nfunction fish_prompt; echo '{PROMPT}'; end\n", self.home)
        return self.open_terminal("fish")

    def assert_completes(self, terminal, expected):
        """Ctrl-A puts a printf before the line, so that Enter shows its words and does not run it."""
        wrong = {}
        for keys, words in expected.items():
            terminal.read_until(PROMPT)
            terminal.type(f"control-room {keys}\x01printf '<%s>' \x05 END\r")
            shown = terminal.read_until("<control-room>(.*)<END>")
            got = [word.rstrip("/") for word in re.findall("<(.*?)>", shown[1])]
            self.assertNotRegex(shown.string, "error|not found", f"after {keys!r}")
            if got != shlex.split(words):
                wrong[keys] = shlex.join(got)
        self.assertFalse(wrong)

    def check_installed(self, open_shell):
        self.assert_completes(open_shell(self, installed=True), EVERYDAY)

    def check_sourced(self, open_shell, listing):
        self.text("config", "set", "agent.writer", "true")
        self.text("schedule", "add", "Nightly", "--every=hourly", "--goal=Tidy")
        self.text("remember", "--kind=lesson", "Keep it small")
        terminal = open_shell(self, installed=False)
        self.assert_completes(terminal, THOROUGH)
        terminal.read_until(PROMPT)
        terminal.type("cd; printf '<%s>' moved\r")
        terminal.read_until("<moved>")
        self.assert_completes(terminal, OUTSIDE_A_PROJECT)

        terminal.read_until(PROMPT)
        terminal.type("cd repo; printf '<%s>' moved\r")
        terminal.read_until(f"(?s)<moved>.*{PROMPT}")
        terminal.type("control-room cancel T000\t\t")
        terminal.read_until(listing)
        self.assertFalse((self.repo / "x").exists())


WITH_NAMES = re.escape(f"{ODD_NAME} (running)")
add_tests(CompletionTest, CompletionTest.check_installed, {
    "bash_installed": [CompletionTest.open_bash],
    "zsh_installed": [CompletionTest.open_zsh],
    "fish_installed": [CompletionTest.open_fish]})
add_tests(CompletionTest, CompletionTest.check_sourced, {
    "bash_sourced": [CompletionTest.open_bash, "\nT0002 +T0003 +T0004"],
    "zsh_sourced": [CompletionTest.open_zsh, WITH_NAMES],
    "fish_sourced": [CompletionTest.open_fish, WITH_NAMES]})
