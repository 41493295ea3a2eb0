"""Downloads objects from the GitHub server, and sends credentials nowhere else."""

import base64
import logging
import re
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeVar
from urllib.parse import urlsplit

from dulwich.client import HTTPProxyUnauthorized, HTTPUnauthorized, Urllib3HttpGitClient
from dulwich.config import Config, ConfigDict
from dulwich.errors import GitProtocolError, HangupException, NotGitRepository
from dulwich.object_store import DiskObjectStore, ObjectStoreGraphWalker
from dulwich.objects import ObjectID
from dulwich.refs import Ref
from urllib3.exceptions import HTTPError

from lakelint.errors import CannotRun
from lakelint.tree.history import OBJECT_ID

Answer = TypeVar("Answer")

_TIMEOUT_SECONDS = 120
_RETRY_AFTER_SECONDS = (0.5, 2)
_ACCESS_HELP = "give the job `contents: read` and pass a token, or check out with `fetch-depth: 0`"

# dulwich warns when a server ignores a filter, which only makes the download larger.
logging.getLogger("dulwich").addHandler(logging.NullHandler())


class Server(NamedTuple):
    url: str  # As in https://github.com.
    repository: str  # As in owner/name; used if `origin` is not on this server.
    token: str = ""


class CannotFetch(CannotRun):
    def __init__(
        self, message: str, *, is_unknown: bool = False, is_temporary: bool = False
    ) -> None:
        super().__init__(message)
        self.is_unknown = is_unknown  # The server answered, but lacks the revision.
        self.is_temporary = is_temporary


class Remote:
    def __init__(self, server: Server, config: Config, store: DiskObjectStore) -> None:
        """`config` is the checkout's; downloads go into `store`."""
        base_url = server.url.rstrip("/") + "/"
        if urlsplit(base_url).scheme not in ("http", "https"):
            raise CannotFetch("cannot fetch the base: the server's URL is not set")
        origin = _setting(config, ("remote", "origin"), "url")
        self._url = origin if origin.startswith(base_url) else base_url + server.repository
        self._store = store
        # dulwich follows a redirect with a configured header, but with a password only within
        # one server. So the header becomes a password, and the client sees no settings.
        user, password = _checkout_login(config, base_url) or ("x-access-token", server.token)
        self._client = Urllib3HttpGitClient(
            base_url,
            config=ConfigDict(),
            username=user if password else None,
            password=password,
            timeout=_TIMEOUT_SECONDS,
            thin_packs=False,
            quiet=True,
        )

    def find_ref(self, name: str) -> str:
        """The object that a branch, a tag or a full ref names on the server."""
        short = name.removeprefix("refs/remotes/").removeprefix("origin/")
        spellings = [short, *(f"refs/{kind}{short}" for kind in ("", "tags/", "heads/"))]
        candidates = [Ref(spelling.encode()) for spelling in spellings]
        request = partial(self._client.get_refs, self._url.encode(), ref_prefix=candidates)
        refs = self._retried(f"`{name}`", request).refs
        for candidate in candidates:
            if found := refs.get(candidate):
                return found.decode()
        message = f"`{name}` is not a branch or tag of {self._url}"
        if OBJECT_ID.fullmatch(name):
            message += "; a server cannot look up a short id, so give the full commit id"
        raise CannotFetch(message, is_unknown=True)

    def fetch(self, wanted: Sequence[str], *, depth: int | None = None, without: str = "") -> None:
        """`without` is a partial-clone filter, such as `blob:none`."""
        self._retried(wanted[0][:12], partial(self._fetch_pack, wanted, depth, without))

    def _fetch_pack(self, wanted: Sequence[str], depth: int | None, without: str) -> None:
        pack, keep, discard = self._store.add_pack()
        try:
            self._client.fetch_pack(
                self._url,
                lambda refs, depth=None: [ObjectID(name.encode()) for name in wanted],
                ObjectStoreGraphWalker([], lambda commit: []),
                pack.write,
                depth=depth,
                ref_prefix=[b"HEAD"],
                filter_spec=without.encode(),
            )
        except BaseException:
            discard()
            raise
        keep()

    def _retried(self, what: str, request: Callable[[], Answer]) -> Answer:
        for seconds in _RETRY_AFTER_SECONDS:
            try:
                return self._explained(what, request)
            except CannotFetch as error:
                if not error.is_temporary:
                    raise
                time.sleep(seconds)
        return self._explained(what, request)

    def _explained(self, what: str, request: Callable[[], Answer]) -> Answer:
        failure = f"cannot fetch {what} from {self._url}"
        try:
            return request()
        except (HTTPUnauthorized, NotGitRepository):
            raise CannotFetch(f"{failure}: access was refused; {_ACCESS_HELP}") from None
        except (GitProtocolError, HTTPProxyUnauthorized, HTTPError, OSError) as error:
            # The error's own text is not shown, as a server or proxy may have written it.
            if isinstance(error, HangupException) or "not our ref" in str(error):
                message = f"{failure}: the server does not have it, as after a force push"
                raise CannotFetch(message, is_unknown=True) from None
            status = re.search(r"http resp (\d+)", str(error))
            cause = f"the server answered {status[1]}" if status else "the connection failed"
            raise CannotFetch(
                f"{failure}: {cause}; run the job again, or {_ACCESS_HELP}",
                is_temporary=not status or status[1].startswith(("5", "408", "429")),
            ) from None


def _checkout_login(config: Config, base_url: str) -> tuple[str, str] | None:
    """The user and password that actions/checkout left for this server."""
    scheme, host, *_ = urlsplit(base_url)
    header = _setting(config, ("http", f"{scheme}://{host}/"), "extraheader")
    if not (basic := re.fullmatch(r"(?i)authorization: *basic +(\S+)", header)):
        return None
    user, _, password = base64.b64decode(basic[1]).decode().partition(":")
    return user, password


def _setting(config: Config, section: tuple[str, str], name: str) -> str:
    try:
        return config.get(section, name).decode()
    except KeyError:
        return ""
