"""A small shop in Django's own admin. SHOP_CHANGES may name `redesign`, which renames three things, and `bug`."""
import os

CHANGES = os.environ.get("SHOP_CHANGES", "").split(",")


def wording(before, after):
    return after if "redesign" in CHANGES else before
