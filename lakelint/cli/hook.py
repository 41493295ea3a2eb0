"""`lakelint hook`. Most commits touch no data, and for those it loads none of the checks."""

from lakelint.checks import CHECKS
from lakelint.cli.flags import Flags
from lakelint.selection import SETTINGS_FILE
from lakelint.tree.checkout import Checkout
from lakelint.tree.hook import open_hook_checkout


def check_commit(hook: str, flags: Flags) -> int:
    checkout = _open()
    if not checkout.scope and flags.format == "text" and flags.output is None:
        return 0

    from lakelint.cli.checking import check

    checks = [name for name in CHECKS if checkout.scope and hook in (name, "all")]
    return check(checkout, checks, flags, _open)


def _open() -> Checkout:
    checkout = open_hook_checkout()
    return checkout._replace(scope=("",)) if SETTINGS_FILE in checkout.scope else checkout
