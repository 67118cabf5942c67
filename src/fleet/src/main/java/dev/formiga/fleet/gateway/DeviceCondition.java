package dev.formiga.fleet.gateway;

import java.util.Locale;

/** Where a device stands with its gateway. */
public enum DeviceCondition {
  /** It reports, and takes its agent's commands. */
  SERVED("are served"),
  /** A value that it must report is missing, unreadable or stale. It is left alone. */
  SILENT("are silent, and are left alone"),
  /** Someone has switched it by hand. It is left alone for a while. */
  MANUAL("were switched by hand, and are left alone"),
  /** It reports, but has not confirmed its command after several tries. */
  DISOBEYING("do not confirm their commands");

  private final String predicate;

  DeviceCondition(String predicate) {
    this.predicate = predicate;
  }

  /** Its name in reports and metrics. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** What a sentence says about devices in this condition, after their number. */
  public String predicate() {
    return predicate;
  }
}
