"""How long compute holds something of OpenGL's, and how it gives that back."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any, Generic, TypeVar

from .. import _native
from .._array import Array
from .._errors import MisuseError, RuleError
from .._streams import stream_owner
from ._shared import Access, Routed

AnyHeld = TypeVar("AnyHeld", bound="Held")
Member = TypeVar("Member", bound="ObjectMapping")


class Held:
    """A `with` block ends it, and keeps its changes unless the block raised."""

    __slots__ = ()

    #: The extension's side of it; None once it has ended.
    _held: Any

    @abstractmethod
    def _ended(self) -> Exception: ...

    @abstractmethod
    def _end(self, keep_changes: bool) -> None: ...

    def _live(self) -> Any:
        if self._held is None:
            raise self._ended()
        return self._held

    def __enter__(self: AnyHeld) -> AnyHeld:
        return self

    def __exit__(self, kind: object, *details: object) -> None:
        if self._held is not None:
            self._end(keep_changes=kind is None)


class HeldArray(Held, Array):
    """An array that is valid while it is held, and that knows which streams may have used it."""

    __slots__ = ("_held", "_others")

    #: The other streams that were given the memory, and what keeps each valid.
    _others: dict[int, object]

    def _contents(self) -> _native.Memory:
        self._live()
        return self._memory

    def _lend(self, memory: _native.Memory, stream: int) -> object:
        memory.order_after(stream)
        if memory is self._memory:
            self._others[stream] = stream_owner(stream, memory.device)
        return memory


class Mapped(Held):
    """One object or several, which go back to OpenGL where their share group is current."""

    __slots__ = ()

    @abstractmethod
    def _is_current(self) -> bool: ...

    @abstractmethod
    def _settle(self, keep_changes: bool) -> None:
        """All that comes before it goes back to OpenGL."""

    @abstractmethod
    def _forget(self) -> None:
        """Lets go of all that was valid only while it was mapped."""

    def _end(self, keep_changes: bool) -> None:
        mapped = self._live()
        if not self._is_current():
            mapped.unmap()  # Raises the rule that says why, and leaves the mapping as it is.
        try:
            self._settle(keep_changes)
        finally:
            self._forget()
            can_abandon = isinstance(mapped, _native.BufferMapping)
            mapped.abandon() if can_abandon and not keep_changes else mapped.unmap()

    def unmap(self) -> None:
        """Gives all that is mapped back to OpenGL, after the work that is queued on it so far."""
        self._end(keep_changes=True)


class ObjectMapping(Mapped):
    """One buffer or texture, alone or in a batch."""

    __slots__ = ()

    _owner: Routed
    _access: Access
    #: What keeps its batch mapped, as in `a, b = batch.map()`; None if it is in none.
    _batch: object
    #: False for a ring's slot that a thread with no context acquired.
    _needs_context = True

    def _ended(self) -> Exception:
        return RuleError(
            "this mapping has ended; map the object again [use_after_unmap]", "use_after_unmap"
        )

    def _is_current(self) -> bool:
        return not self._needs_context or self._owner._context.group_is_current()

    def _end(self, keep_changes: bool) -> None:
        if self._batch is not None:
            raise MisuseError("this object was mapped in a batch; unmap the batch")
        super()._end(keep_changes)

    def _settle_dropped(self, is_current: bool) -> None:
        """What is left of `_settle` for a mapping that nothing refers to any more."""
        self._settle(keep_changes=is_current)

    @property
    def is_mapped(self) -> bool:
        return self._held is not None

    def __enter__(self: Member) -> Member:
        self._live()
        return self

    def __del__(self) -> None:
        # The extension gives the object back, on whichever thread this is.
        if getattr(self, "_held", None) is None:
            return
        try:
            is_current = self._is_current()
            if self._access == "overwrite" and is_current and self._batch is None:
                # Nothing says that it was written: an exception may have cut its use short.
                self._end(keep_changes=False)
            else:
                self._settle_dropped(is_current)
        except Exception:
            pass  # The context has ended, and the object with it.
        self._held = None  # Before the owner, which may be all that keeps the object.


class ManyMappings(Mapped, Generic[Member]):
    """The mappings of a batch's objects, in its order. They end together."""

    def __init__(self, native: _native.BatchMapping, members: list[Member]) -> None:
        self._held = native
        self._members = members
        for member in members:
            member._batch = native

    def _ended(self) -> Exception:
        return RuleError("this batch's mapping has ended [use_after_unmap]", "use_after_unmap")

    def _is_current(self) -> bool:
        return self._members[0]._is_current()

    def _settle(self, keep_changes: bool) -> None:
        for member in self._members:
            member._settle(keep_changes)

    def _forget(self) -> None:
        self._held = None
        for member in self._members:
            member._forget()

    def __getitem__(self, index: int) -> Member:
        return self._members[index]

    def __iter__(self) -> Iterator[Member]:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)
