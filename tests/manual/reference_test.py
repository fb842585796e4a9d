"""The command reference and the man page follow the command table, and the manual's links lead somewhere."""

import re

from case import SOURCE, Case
from pages import PAGES, list_anchors, list_links


class ReferenceTest(Case):
    def test_the_command_reference_is_current(self):
        self.assertTrue(self.text("help", "--markdown") == (SOURCE / "references/commands.md").read_text(),
                        f"It is out of date. Run: {self.binary} help --markdown > {SOURCE}/references/commands.md")

    def test_the_man_page_renders_cleanly_with_every_command_and_option(self):
        source = self.write("control-room.1", self.text("help", "--man"))
        shown = self.execute("man", "--warnings=w", "--local-file", source, MANWIDTH="80")
        self.assertEqual(shown.stderr, "")
        self.assertLessEqual(max(map(len, shown.stdout.splitlines())), 80)
        pieces = re.split(r"(?m)^   ([a-z-]+)\n", shown.stdout)
        sections = dict(zip(pieces[1::2], pieces[2::2]))
        commands = self.control_room("help", "--all")["commands"]
        self.assertCountEqual(sections, [command["name"] for command in commands])
        for command in commands:
            words = " ".join(sections[command["name"]].split())
            self.assertIn(command["summary"], words)
            for option in command["options"]:
                if option["name"] != "--task":  # the opening covers it
                    self.assertIn(option["name"], words)

    def test_every_relative_link_and_anchor_resolves(self):
        links = [(page, link) for page in [*PAGES, SOURCE / "SKILL.md"] for link in list_links(page)]
        self.assertTrue(any("#" in link for _, link in links))
        broken = []
        for page, link in links:
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in list_anchors(target)):
                broken.append(f"{page.name}: {link}")
        self.assertEqual(broken, [])

    def test_every_page_can_be_reached_from_the_readme(self):
        reached = [SOURCE / "README.md"]
        for page in reached:
            targets = {(page.parent / link.partition("#")[0]).resolve() for link in list_links(page)}
            reached += targets.intersection(PAGES).difference(reached)
        self.assertCountEqual(reached, PAGES)
