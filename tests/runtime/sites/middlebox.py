"""A relay that delays what it passes on, and silently drops all of a connection once it has been idle."""

import asyncio
import sys
import time
from contextlib import suppress


async def main(host, port, target_port, delay, idle):
    async def relay(near_reader, near_writer):
        far_reader, far_writer = await asyncio.open_connection(host, target_port)
        last = time.monotonic()

        async def forward(reader, writer):
            nonlocal last
            with suppress(OSError):
                while data := await reader.read(2**16):
                    if time.monotonic() - last < idle:
                        last = time.monotonic()
                        await asyncio.sleep(delay)
                        writer.write(data)
            writer.close()

        await asyncio.gather(forward(near_reader, far_writer), forward(far_reader, near_writer))

    server = await asyncio.start_server(relay, host, port)
    print("ready", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], *map(int, sys.argv[2:4]), *map(float, sys.argv[4:])))
