package dev.formiga.fleet.gateway;

import dev.formiga.fleet.gateway.SavedDevices.SavedDevice;
import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.codec.Encoder;
import dev.formiga.runtime.files.AtomicFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The file in which a gateway keeps its carried variables, and the devices that were switched by
 * hand, so that a restart neither switches a device nor cuts its lock-out short.
 */
public final class DeviceStore {
  private static final Logger LOG = LoggerFactory.getLogger(DeviceStore.class);
  private static final String HEADER = "formiga devices 1";
  private static final long MIN_INTERVAL_MILLIS = 1000;
  private static final long MAX_AGE_MILLIS = Duration.ofDays(366).toMillis();

  private final Path file;
  private final InstantSource clock;
  private long savedAt;
  private long savedChanges;
  private boolean failing;

  /** A store for the devices of one wiring file, in a folder that is made when it first saves. */
  public DeviceStore(Path folder, String fleet, Path wiring, InstantSource clock) {
    String name =
        HexFormat.of().toHexDigits(wiring.toAbsolutePath().normalize().toString().hashCode());
    this.file = folder.resolve(fleet + "." + name + ".devices");
    this.clock = clock;
  }

  /** What was last saved. A file that cannot be read counts as none, with a warning. */
  public SavedDevices load() {
    if (!Files.exists(file)) return SavedDevices.NONE;
    try {
      Decoder in = Decoder.of(Files.readAllBytes(file));
      Decoder.require(in.text().equals(HEADER), "it has another format");
      long age = Math.max(0, Math.min(MAX_AGE_MILLIS, clock.millis() - in.i64()));
      List<String> variables = in.texts();
      Map<String, SavedDevice> byId = new HashMap<>();
      for (int left = in.count(1); left > 0; left--)
        byId.put(
            in.text(),
            new SavedDevice(in.f64s(), in.f64s(), in.i64(), in.i64(), in.i32() != 0, in.i64()));
      return new SavedDevices(variables, byId, age * 1_000_000);
    } catch (IOException | IllegalArgumentException e) {
      LOG.warn("Ignoring {}, which cannot be read: {}.", file, e.getMessage());
      return SavedDevices.NONE;
    }
  }

  /** Saves if a device has been commanded anew or switched by hand, at most once a second. */
  public void saveIfDue(Gateway gateway) {
    boolean rested = Math.abs(clock.millis() - savedAt) >= MIN_INTERVAL_MILLIS;
    if (rested && gateway.changes() != savedChanges) save(gateway);
  }

  /** Saves now. A failure is logged once, and the gateway goes on. */
  public void save(Gateway gateway) {
    long changes = gateway.changes();
    SavedDevices devices = gateway.snapshot();
    if (devices.byId().isEmpty()) return;
    savedAt = clock.millis();
    try {
      Files.createDirectories(file.toAbsolutePath().getParent());
      AtomicFile.write(
          file, out -> write(devices, new Encoder((bytes, n) -> out.write(bytes, 0, n))));
      savedChanges = changes;
      failing = false;
    } catch (IOException e) {
      if (!failing)
        LOG.warn("Cannot save {}: {}. A restart will forget the devices.", file, e.getMessage());
      failing = true;
    }
  }

  private void write(SavedDevices devices, Encoder out) throws IOException {
    out.text(HEADER);
    out.i64(savedAt);
    out.texts(devices.variables());
    out.i32(devices.byId().size());
    for (Map.Entry<String, SavedDevice> entry : devices.byId().entrySet()) {
      SavedDevice device = entry.getValue();
      out.text(entry.getKey());
      out.f64s(device.state());
      out.f64s(device.action());
      out.i64(device.step());
      out.i64(device.stepAge());
      out.i32(device.decided() ? 1 : 0);
      out.i64(device.manual());
    }
    out.flush();
  }
}
