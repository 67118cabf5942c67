package dev.formiga.fleet.gateway;

import dev.formiga.control.internal.input.Names;
import dev.formiga.control.wiring.WiredInput;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Says why messages gave no value for one entry of a wiring. It speaks at the first time, the
 * tenth, the hundredth and so on, and serves one thread at a time.
 */
final class InputWarnings {
  private static final Logger LOG = LoggerFactory.getLogger(InputWarnings.class);

  private final WiredInput input;
  private boolean found;
  private long failures;
  private long nextWarning = 1;

  InputWarnings(WiredInput input) {
    this.input = input;
  }

  /** Notes a message that lacks the field. That is usual, unless no message has ever had it. */
  void onMissing(DeviceMessage message) {
    if (!found) warn(message, "has no field " + Names.quote(String.join(".", input.field())));
  }

  /** Notes the value that a message gave, which is NaN if its text stood for none. */
  void onValue(DeviceMessage message, double value) {
    found = true;
    if (Double.isNaN(value)) warn(message, "gives no value of " + Names.quote(input.name()));
  }

  private void warn(DeviceMessage message, String cause) {
    if (++failures < nextWarning) return;
    nextWarning *= 10;
    LOG.warn(
        "{}: the message {} on {} {}. Such messages so far: {}.",
        input.location().place(),
        Names.quote(message.payload()),
        Names.quote(message.topic()),
        cause,
        failures);
  }
}
