"""browser-use as a command agent.

pip install -r examples/agents/requirements.txt
AGENT_MODEL=ID PROOFRUN_AGENT="python examples/agents/browser_use_agent.py" npx playwright test

The model is reached with OPENAI_API_KEY and, for another server, OPENAI_BASE_URL.
"""

import asyncio
import json
import os
import sys
from urllib.parse import urlsplit

# Before the import, which reads them. With these off, it calls nothing but the model.
for switch in ("ANONYMIZED_TELEMETRY", "BROWSER_USE_CLOUD_SYNC", "BROWSER_USE_VERSION_CHECK", "BROWSER_USE_CALCULATE_COST"):
    os.environ[switch] = "false"

# stdout belongs to the protocol, so whatever a library prints goes to stderr.
protocol, sys.stdout = sys.stdout, sys.stderr

from browser_use import Agent, Browser, ChatOpenAI  # noqa: E402
from pydantic import create_model  # noqa: E402


def say(**message):
    print(json.dumps(message), file=protocol, flush=True)


def answer_model(task):
    """The task's columns as the shape of the answer. Every value is text, which Proofrun types."""
    row = create_model("Row", **{name: (str | None, ...) for name in task.get("columns", {})})
    return create_model("Answer", rows=(list[row], ...), notes=(list[str], ...), summary=(str, ...))


def secrets_by_origin(task):
    found = {}
    for name, secret in task.get("secrets", {}).items():
        for origin in (task["url"], *secret.get("origins", [])):
            parts = urlsplit(origin if "://" in origin else f"https://{origin}")
            found.setdefault(f"{parts.scheme}://{parts.hostname}", {})[name] = os.environ[secret["env"]]
    return found


def report_step(_state, output, _number):
    names = [name for action in output.action for name in action.model_dump(exclude_none=True)]
    say(type="step", description=", ".join(names), why=output.next_goal)


class ReportingModel(ChatOpenAI):
    """Reports each call's tokens. Proofrun prices them by the model's name, and holds limits.usd."""

    async def ainvoke(self, *args, **kwargs):
        reply = await super().ainvoke(*args, **kwargs)
        if usage := reply.usage:
            cached = usage.prompt_cached_tokens or 0
            say(
                type="usage",
                model=self.model,
                inputTokens=usage.prompt_tokens - cached,
                cacheReadTokens=cached,
                outputTokens=usage.completion_tokens,
            )
        return reply


async def main():
    start = json.loads(sys.stdin.readline())
    task = start["task"]
    goal = task["goal"]
    for name in task.get("secrets", {}):
        goal = goal.replace("{{" + name + "}}", f"<secret>{name}</secret>")

    agent = Agent(
        task=goal,
        llm=ReportingModel(model=os.environ["AGENT_MODEL"]),
        browser=Browser(cdp_url=start["cdpUrl"], keep_alive=True, enable_default_extensions=False),
        sensitive_data=secrets_by_origin(task) or None,
        output_model_schema=answer_model(task),
        register_new_step_callback=report_step,
        directly_open_url=False,
        use_judge=False,
    )
    steps = task.get("limits", {}).get("steps", 40)
    history = await agent.run(max_steps=steps)

    if not history.is_done():
        if agent.state.n_steps > steps:
            return say(type="finish", status="timeout", reason="steps")
        errors = [error for error in history.errors() if error]
        return say(type="finish", status="failed", reason="errors", summary="".join(errors[-1:]))
    answer = json.loads(history.final_result())
    if not task.get("columns"):
        del answer["rows"]
    say(type="finish", status="success" if history.is_successful() else "failed", **answer)


asyncio.run(main())
