"""A pump for `formiga broadcast --send law`, by the rules of wire.md. DIGEST is from `formiga inspect`.
mosquitto_sub -t formiga/ward/frame -R -F %x | python3 small_agent.py DIGEST"""
import random, select, struct, sys, time, zlib
source, digest, actions = open(0, "rb", buffering=0), bytes.fromhex(sys.argv[1][:16]), ("off", "on")
runs, leader, pace, heard, due, watchdog, late, never = {}, (0, 0), None, -1e9, 0, 0, False, float("inf")
while True:
    if time.monotonic() >= watchdog: watchdog = never; print("safe", flush=True)
    if not select.select([source], [], [], 0.01)[0]: continue
    line, now = source.readline(), time.monotonic()
    if not line: sys.exit(print("safe"))
    frame = bytes.fromhex(line.decode())  # -R has left out what is retained
    if len(frame) < 44 or zlib.crc32(frame[:-4]) != int.from_bytes(frame[-4:], "little"): continue
    version, kind, count, run, term, sender, sequence, micros, step, name = struct.unpack_from("<BBH5Iq8s", frame)
    if (version, len(frame), name) != (0xF1, 44 + 4 * count, digest) or not 100 <= micros <= 36e8: continue
    totals = [0, *struct.unpack_from(f"<{count}i", frame, 40), 2**30]
    if kind > 4 and (kind, count, totals) != (7, len(actions) - 1, sorted(totals)): continue
    period, timeout = micros / 1e6, max(3 * micros / 1e6, 0.1)
    before, acted = runs.get(run, (sequence - 1, -1))
    gap = (sequence - before + 2**31) % 2**32 - 2**31
    if gap < 0 or (gap == 0 and kind > 4): continue  # repeated
    if sender != leader[1] and now - heard < timeout and (term, sender) < leader: continue  # a rival
    due = min(now, due + gap * period * (1 if late else 1 + 1 / 1024)) if (run, period) == pace else now
    runs[run], leader, pace, heard = (sequence, acted), (term, sender), (run, period), now
    if late := now - due > max(period, timeout - 2 * period): continue
    if kind <= 4 and watchdog < never: watchdog = 0
    if kind <= 4 or step <= acted: continue
    runs[run], watchdog, draw = (sequence, step), now + timeout, random.getrandbits(30)
    print(step, actions[sum(total <= draw for total in totals[1:-1])], flush=True)
