"""Chooses what each kind of event is compared with."""

from lakelint.action.event import Event
from lakelint.action.inputs import Inputs
from lakelint.errors import CannotRun
from lakelint.tree.checkout import Checkout
from lakelint.tree.fetch import Clone
from lakelint.tree.remote import CannotFetch


def checkout_for(event: Event, inputs: Inputs, clone: Clone) -> Checkout:
    if event.is_pull_request:
        _require_its_files(event, clone)
    if inputs.base:
        return clone.checkout(inputs.base, exact=inputs.exact)
    if event.is_pull_request:
        if is_test_merge(event, clone):
            # Not the event's base.sha: it can lag, which would blame other people's changes.
            return clone.checkout(clone.parents[0], exact=True)
        return clone.checkout(event.field("pull_request.base.sha"))
    if event.name == "merge_group":
        return clone.checkout(event.field("merge_group.base_sha"), exact=True)
    if event.name == "push":
        return _for_push(event, clone)
    return clone.checkout()


def is_test_merge(event: Event, clone: Clone) -> bool:
    """Whether the checkout is the pull request merged into its base branch."""
    return clone.parents[1:] == [event.field("pull_request.head.sha")]


def _require_its_files(event: Event, clone: Clone) -> None:
    tip = event.field("pull_request.head.sha")
    if clone.head == tip or is_test_merge(event, clone):
        return
    if event.payload.get("action") == "closed":
        advice = "it is closed; remove `closed` from `types`, and check what was merged on `push`"
    elif event.name == "pull_request_target":
        advice = "trigger the workflow with `pull_request`, which also works for forks"
    elif (fork := clone.checkout(tip).base) and fork.commit == tip:
        return  # An earlier step committed on top of it.
    else:
        advice = "remove `ref` from the actions/checkout step"
    raise CannotRun(f"the checkout does not hold the pull request's commit {tip[:12]}: {advice}")


def _for_push(event: Event, clone: Clone) -> Checkout:
    before = event.field("before")
    is_new = not before.strip("0")
    branch = event.field("repository.default_branch")
    is_default = event.field("ref") == f"refs/heads/{branch}"
    default = f"refs/remotes/origin/{branch}"
    if not is_default and (is_new or event.payload.get("forced")):
        return clone.checkout(default)  # After a force push, the server may lack `before`.
    if is_new:
        return clone.checkout()
    try:
        base = before if is_default else clone.push_base(before, default)
        return clone.checkout(base, exact=True)
    except CannotFetch as error:
        if error.is_unknown:
            raise CannotRun(f"{error}; set the `base` input to a revision that it has") from error
        raise
