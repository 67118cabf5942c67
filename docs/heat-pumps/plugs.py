"""Stand-ins for a street of houses with Tasmota relays, and for its meter. It needs only Python.

python3 plugs.py COUNT SECONDS_A_STEP [--port PORT]

The houses feel the weather of forecast.csv. So that they know the hour, they read the step from
the fleet's frames, which no real plug does. On SIGTERM or Ctrl-C it prints a summary as JSON.
"""
import argparse, csv, json, random, select, signal, socket, struct, sys, time

READINGS_A_STEP = 5  # of the meter


class Broker:
    """As much of MQTT 3.1.1 as the stand-ins need: QoS 0 on loopback, with no keep-alive."""

    def __init__(self, port, filters):
        self.socket, self.received = socket.create_connection(("127.0.0.1", port)), b""
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.sendall(packet(0x10, text("MQTT") + b"\x04\x02\0\0" + text("stand-ins")))
        self.socket.recv(4, socket.MSG_WAITALL)
        self.socket.sendall(packet(0x82, b"\0\1" + b"".join(text(f) + b"\0" for f in filters)))

    def publish(self, messages):
        self.socket.sendall(b"".join(packet(0x30, text(t) + p.encode()) for t, p in messages))

    def receive(self, timeout):
        """The topics and payloads that arrive next, or none after the timeout."""
        if not select.select([self.socket], [], [], max(0, timeout))[0]:
            return []
        block = self.socket.recv(1 << 16)
        if not block:
            raise ConnectionError("the broker has gone")
        data, start, messages = self.received + block, 0, []
        while True:
            length, body = 0, start + 1
            while body < len(data):
                length |= (data[body] & 127) << 7 * (body - start - 1)
                body += 1
                if data[body - 1] < 128:
                    break
            if length == 0 or body + length > len(data):
                self.received = data[start:]
                return messages
            if data[start] >> 4 == 3:
                payload = body + 2 + int.from_bytes(data[body : body + 2], "big")
                messages.append((data[body + 2 : payload].decode(), data[payload : body + length]))
            start = body + length


def text(string):
    return struct.pack(">H", len(string.encode())) + string.encode()


def packet(kind, body):
    head, length = [kind], len(body)
    while length > 127:
        head, length = head + [length & 127 | 128], length >> 7
    return bytes(head + [length]) + body


class House:
    def __init__(self, name):
        self.name, self.temp, self.on = name, random.uniform(20, 22), random.random() < 0.4
        self.leak, self.gain = 0.005 * random.uniform(0.9, 1.1), 0.25 * random.uniform(0.9, 1.1)
        self.off_at, self.recent = float("inf"), [self.temp]

    def command(self, backlog):
        """Obeys the two payloads of tasmota.yaml, and returns the relay's answer."""
        self.on = backlog.endswith("ON")
        self.off_at = time.monotonic() + int(backlog.split()[1][:-3]) / 1000 if self.on else float("inf")
        summary["commands"] += 1
        # The gateway may not have the last few reports yet, and rounds them to a tenth of a degree.
        summary["forbidden"] += min(self.recent) > 22.06 if self.on else max(self.recent) < 19.94
        return self.position()

    def position(self):
        return f"stat/{self.name}/POWER", "ON" if self.on else "OFF"

    def move(self, outside):
        """Moves on by one step, and returns what it publishes."""
        messages = []
        if time.monotonic() > self.off_at:
            self.on, self.off_at = False, float("inf")
            messages.append(self.position())
        if summary["commands"]:  # The evening begins when the gateway first speaks.
            self.temp += self.leak * (outside - self.temp) + self.gain * self.on + random.gauss(0, 0.02)
        self.recent = self.recent[-3:] + [self.temp]
        summary["coldest"], summary["warmest"] = min(summary["coldest"], self.temp), max(summary["warmest"], self.temp)
        return messages + [(f"tele/{self.name}/SENSOR", '{"DS18B20":{"Temperature":%.2f}}' % self.temp)]


def serve(broker):
    global step
    due, ticks = time.monotonic(), 0
    while True:
        answers = []
        for topic, payload in broker.receive(due - time.monotonic()):
            if topic.endswith("/frame"):
                step = struct.unpack_from("<q", payload, 24)[0]
            else:
                answers.append(houses[topic.split("/")[1]].command(payload.decode()))
        if time.monotonic() >= due:
            due, ticks = max(due + options.period / READINGS_A_STEP, time.monotonic()), ticks + 1
            if ticks % READINGS_A_STEP == 0:
                with open("forecast.csv") as file:
                    weather = list(csv.DictReader(file))
                outside = float(weather[min(step, len(weather) - 1)]["outside"])
                answers += [message for house in houses.values() for message in house.move(outside)]
            watts = 2000 * sum(house.on for house in houses.values()) + random.gauss(0, 100)
            answers.append(("tele/main/SENSOR", '{"ENERGY":{"Power":%.0f}}' % watts))
        broker.publish(answers)


parser = argparse.ArgumentParser(usage=__doc__)
parser.add_argument("count", type=int)
parser.add_argument("period", type=float)
parser.add_argument("--port", type=int, default=1883)
options = parser.parse_args()
step = 0
houses = {f"house{i}": House(f"house{i}") for i in range(1, options.count + 1)}
summary = {"commands": 0, "forbidden": 0, "coldest": 99, "warmest": -99}
for stop in signal.SIGTERM, signal.SIGINT:
    signal.signal(stop, lambda *unused: sys.exit(print(json.dumps(summary))))
while True:
    try:
        serve(Broker(options.port, ["cmnd/+/Backlog", "formiga/+/frame"]))
    except OSError:
        time.sleep(0.2)  # The houses stand still while there is no broker.
