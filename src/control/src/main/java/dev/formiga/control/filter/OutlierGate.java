package dev.formiga.control.filter;

/**
 * What a filter does with a reading that its belief cannot explain, which is a <i>collapse</i>. At
 * first it blames the sensor and sets the reading aside; if that goes on, it blames the belief.
 *
 * @param misfit the limit, in nats, on how far the likeliest state may explain a reading worse than
 *     a perfect fit would: z²/2 for a normal sensor. Each value in the reading adds 1 to it
 * @param patience how many such readings in a row are set aside
 * @param forgets whether the next one makes it forget its belief. If not, it takes the reading as
 *     it is, and forgets only when the reading is impossible
 */
public record OutlierGate(double misfit, int patience, boolean forgets) {
  /** For recorded series: a collapse is a reading under which every weight underflows. */
  public static final OutlierGate UNDERFLOW = new OutlierGate(744, 2, false);

  /** For a closed loop, which must not act on a wrong belief: a collapse is about 7 std. */
  public static final OutlierGate LIVE = new OutlierGate(24, 2, true);
}
