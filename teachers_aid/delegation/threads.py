"""Django's ORM is synchronous and keeps a connection for each thread. A parent may be neither."""

from __future__ import annotations

import asyncio
import contextvars
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import Any, TypeVar

from asgiref.sync import ThreadSensitiveContext, sync_to_async
from django.db import connections

_Result = TypeVar("_Result")


def blocking(function: Callable[..., _Result], *arguments: Any) -> _Result:
    """Call it and wait, also on an event loop's thread, where the ORM refuses to run."""
    if not _on_event_loop():
        return function(*arguments)
    with ThreadPoolExecutor(1) as pool:
        result = pool.submit(contextvars.copy_context().run, function, *arguments)
        pool.submit(close_idle_connections)
    return result.result()


@asynccontextmanager
async def own_thread() -> AsyncIterator[None]:
    """Outside a request, all tasks would share one thread and wait for each other's model."""
    async with ThreadSensitiveContext() as context:
        # Under async_to_sync() the thread is still the caller's, and so are its connections.
        is_ours = context.token and not await sync_to_async(_is_connected)()
        try:
            yield
        finally:
            if is_ours:
                await sync_to_async(close_idle_connections)()


def close_idle_connections() -> None:
    for connection in connections.all(initialized_only=True):
        if not connection.in_atomic_block:
            connection.close()


def _is_connected() -> bool:
    return any(each.connection for each in connections.all(initialized_only=True))


def _on_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
