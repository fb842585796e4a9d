"""What one task costs in model calls, and in bytes that ControlRoom adds to its thread.

The task is asked for, queued behind two others, moved first and looked at. It is then started by the approval before
it, does one edit, and is approved, which starts the next. Of its calls, the edit and two replies would be made anyway.
"""

import re

from agent import BRIEF, Agent
from lab import Lab
from scripted_model import printed, text_of


def size(texts):
    return sum(len(text.encode()) for text in texts)


def context_bytes(thread):
    # The last call carries the whole conversation.
    request = thread.lab.model.requests_from(thread.id)[-1]
    messages = request.messages("user")
    calls = {item["call_id"]: item["arguments"] for item in request.items if item.get("type") == "function_call"}

    def outputs(word):
        return [printed(text_of(item)) for item in request.items
                if item.get("type") == "function_call_output" and word in calls[item["call_id"]]]

    block = re.compile("<!-- control-room:start -->.*<!-- control-room:end -->", re.DOTALL)
    return {
        "Skill": size(outputs("SKILL.md") + [text for text in messages if text.startswith("<skill>")]),
        "Routing block": size(block.findall("\n".join(messages))),
        "Hook context": size(thread.hook_output("context")),
        "Brief": size(text for text in messages if text.startswith(BRIEF)),
        "Command output": size(outputs("--json")),
    }


def lifecycle(hooks):
    with Lab() as lab:
        lab.control_room("install")
        lab.control_room("init")
        lab.commit_setup()
        lab.start_codex(hooks)
        Agent(lab, hooks)
        before, after, thread = (lab.new_thread() for _ in range(3))
        for other, name in ((before, "Alpha"), (after, "Beta")):
            other.type(f"Write {name}")
            other.type("Enqueue")
        turns = {"The request": thread.type("Write Gamma")}
        turns |= {command: thread.type(command) for command in ("Enqueue", "Move first", "Status")}
        turns["The work"] = thread.turn_after(lambda: before.type("Approve"))
        after.turn_after(lambda: turns.update(Approve=thread.type("Approve")))
        assert lab.task("T0003")["state"] == "DONE"
        return {name: len(turn.requests) for name, turn in turns.items()}, context_bytes(thread)


def report():
    for heading, hooked, plain in zip(("Model calls", "Bytes of context"), lifecycle(True), lifecycle(False)):
        print(f"| {heading} | With hooks | Without |\n|---|--:|--:|")
        for name in hooked:
            print(f"| {name} | {hooked[name]:,} | {plain[name]:,} |")
        print(f"| Total | {sum(hooked.values()):,} | {sum(plain.values()):,} |\n")
