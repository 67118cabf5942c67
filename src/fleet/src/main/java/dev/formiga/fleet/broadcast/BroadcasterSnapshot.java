package dev.formiga.fleet.broadcast;

import dev.formiga.fleet.payload.Reading;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A broadcaster at one moment, with what it has lately heard and sent. Times are nanoseconds on its
 * own clock.
 *
 * @param heard what its sensors have said, whether or not the run is under way
 * @param lastFrame the last frame that it sent, or no bytes if it has sent none
 * @param lastFrameTime when it sent the frame of the latest period
 * @param nextFrameTime when the next frame is due
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record BroadcasterSnapshot(
    BroadcasterStatus status,
    long now,
    Heard heard,
    byte[] lastFrame,
    long lastFrameTime,
    long nextFrameTime) {
  /**
   * What a broadcaster has heard from sensors and operators.
   *
   * @param readings the newest reading that holds each key, oldest first
   * @param staleAfter the age at which a reading is stale
   * @param malformedAge the time since the last malformed reading, or −1 if there has been none
   * @param dropped why the last reading was dropped for its age, or null if it was not
   * @param reference the live reference value, or NaN if none has come
   */
  public record Heard(
      List<Reading> readings,
      long staleAfter,
      long malformedAge,
      @Nullable String dropped,
      double reference) {}
}
