"""The official Python MCP client as a command agent, with no model. It lists the sandbox's invoices.

pip install mcp
npx proofrun run evals/correctness/invoices.eval.yaml --agent "python examples/agents/mcp_client.py"
"""

import asyncio
import os
import re

from mcp import Client

HEADERS = {"invoice": "Invoice no.", "vendor": "Vendor", "issued": "Issued", "due": "Due", "amount": "Total", "status": "Status"}


def control(name, page):
    """A page shows each control with its number, as in [#7 link "Next"]."""
    return int(re.search(rf'#(\d+) \w+ "{name}"', page[page.index("<page>") :])[1])


async def main():
    async with Client(os.environ["PROOFRUN_MCP_URL"]) as client:

        async def call(tool, **arguments):
            reply = await client.call_tool(tool, arguments)
            print(reply.content[0].text)
            return reply.content[0].text

        page = await call("task")
        await call("type", target=control("Email", page), text="finance@example.test")
        await call("type", target=control("Password", page), text="{{password}}")
        page = await call("click", target=control("Sign in", page))
        await call("collect", headers=HEADERS, next=control("Next", page))
        notes = ["Two vendors use the same invoice number.", "One invoice is a credit note."]
        await call("finish", status="success", summary="Listed the invoices.", notes=notes)


asyncio.run(main())
