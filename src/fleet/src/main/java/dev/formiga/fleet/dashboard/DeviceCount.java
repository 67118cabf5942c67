package dev.formiga.fleet.dashboard;

import static dev.formiga.fleet.gateway.DeviceCondition.DISOBEYING;
import static dev.formiga.fleet.gateway.DeviceCondition.MANUAL;
import static dev.formiga.fleet.gateway.DeviceCondition.SERVED;
import static dev.formiga.fleet.gateway.DeviceCondition.SILENT;

import dev.formiga.control.internal.input.Numbers;
import dev.formiga.fleet.gateway.DeviceCondition;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The devices of all of a fleet's gateways.
 *
 * @param byCondition how many are in each condition; empty if the fleet has no gateway
 */
record DeviceCount(Map<String, Long> byCondition) {
  /** The devices whose agents do not act by the law, for a reason that {@link #alert} covers. */
  long leftAlone() {
    return in(SILENT) + in(MANUAL);
  }

  /** People may switch a few devices by hand without anything being wrong. */
  Optional<Alert> alert() {
    long all = in(SERVED) + leftAlone() + in(DISOBEYING);
    if (in(SILENT) + in(DISOBEYING) == 0 && in(SERVED) >= RollCallReview.NEARLY_ALL * all)
      return Optional.empty();
    String parts =
        Arrays.stream(DeviceCondition.values())
            .filter(condition -> condition != SERVED && in(condition) > 0)
            .map(
                condition ->
                    String.format(Locale.ROOT, "%,d %s", in(condition), condition.predicate()))
            .collect(Collectors.joining("; "));
    return Optional.of(
        new Alert(
            2 * in(SERVED) < all ? Alert.Severity.BAD : Alert.Severity.WARN,
            "Devices are not served",
            "Of "
                + Numbers.count(all, "device")
                + ", "
                + parts
                + ". The gateway's log names them."));
  }

  private long in(DeviceCondition condition) {
    return byCondition.getOrDefault(condition.key(), 0L);
  }
}
