package dev.formiga.control.wiring;

import dev.formiga.control.io.Location;
import java.util.List;

/**
 * How a gateway reaches a meter and a set of like devices. Times are in seconds.
 *
 * @param devices where the file describes the devices
 * @param meter the readings to pass on to the broadcaster
 * @param ids the devices' ids; none if there is only a meter
 * @param reads what each device reports
 * @param writes how each device is commanded
 * @param manual how long a device is left alone after someone has switched it by hand
 * @param retry how long a device has to confirm a command, or 0 to leave that to the period
 */
public record Wiring(
    Location devices,
    List<WiredInput> meter,
    List<String> ids,
    List<WiredInput> reads,
    List<WiredOutput> writes,
    double manual,
    double retry) {
  /** What stands for a device's id in a topic, a field or a payload. */
  public static final String ID = "{id}";

  /** What stands for an action's value in a payload. */
  public static final String VALUE = "{value}";

  /** Refuses topics that MQTT does not allow, and topics that would mix up two devices. */
  public Wiring {
    WiringChecks.check(devices, meter, ids, reads, writes);
  }
}
