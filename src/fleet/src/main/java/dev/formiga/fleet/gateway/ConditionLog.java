package dev.formiga.fleet.gateway;

import dev.formiga.control.internal.input.Names;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs which devices have changed their condition, in one line for each condition. */
final class ConditionLog {
  private static final Logger LOG = LoggerFactory.getLogger(ConditionLog.class);

  /** A device that has never reported is named only after this many nanoseconds. */
  private static final long GRACE = 10_000_000_000L;

  private final List<String> ids;
  private final long started;
  private final @Nullable DeviceCondition[] logged;

  ConditionLog(List<String> ids, long now) {
    this.ids = ids;
    this.started = now;
    this.logged = new DeviceCondition[ids.size()];
  }

  /** Takes each device's condition, in the order of their ids. */
  void update(List<DeviceCondition> conditions, long now) {
    Map<DeviceCondition, List<String>> changed = new EnumMap<>(DeviceCondition.class);
    for (int i = 0; i < conditions.size(); i++) {
      DeviceCondition condition = conditions.get(i);
      boolean awaited =
          logged[i] == null && condition == DeviceCondition.SILENT && now - started < GRACE;
      if (condition == logged[i] || awaited) continue;
      logged[i] = condition;
      changed.computeIfAbsent(condition, unused -> new ArrayList<>()).add(ids.get(i));
    }
    changed.forEach(
        (condition, named) -> {
          String line = "These devices {}: {}.";
          if (condition == DeviceCondition.SERVED)
            LOG.info(line, condition.predicate(), Names.list(named));
          else LOG.warn(line, condition.predicate(), Names.list(named));
        });
  }
}
