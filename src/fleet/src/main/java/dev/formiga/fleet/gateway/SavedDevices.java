package dev.formiga.fleet.gateway;

import java.util.List;
import java.util.Map;

/**
 * What a gateway knew of its devices at one moment. Times are in nanoseconds.
 *
 * @param variables the names of the state's variables, and then of the action's
 * @param age how long ago that moment was
 */
public record SavedDevices(List<String> variables, Map<String, SavedDevice> byId, long age) {
  /** What a gateway knows when it first starts. */
  public static final SavedDevices NONE = new SavedDevices(List.of(), Map.of(), 0);

  /**
   * One device. NaN stands for a value that is not known.
   *
   * @param state the state as the step that was under way began
   * @param action the action in force
   * @param stepAge how long that step had lasted
   * @param decided whether that step counts however short it turns out
   * @param manual how much longer it was to be left alone
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record SavedDevice(
      double[] state, double[] action, long step, long stepAge, boolean decided, long manual) {}
}
