package dev.formiga.runtime.law;

import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.codec.Encoder;
import dev.formiga.runtime.space.Space;

/** An immutable law c_t(u|x) for the steps t = 0 to {@code steps() − 1}. */
public interface Law extends Encoder.Content {
  /** The states that it covers. */
  Space states();

  /** The actions that it draws. */
  Space actions();

  /** The number of steps. A stationary law has one. */
  int steps();

  /** A new sampler, for one thread. */
  Sampler sampler();

  /** Reads what {@link #write} wrote. */
  static Law read(Decoder in, Space states, Space actions) {
    int kind = in.i32();
    return switch (kind) {
      case TableLaw.KIND -> TableLaw.read(in, states, actions);
      case GaussianLaw.KIND -> GaussianLaw.read(in, states, actions);
      case ExponentialLaw.KIND -> ExponentialLaw.read(in, states, actions);
      default -> throw new IllegalArgumentException("unknown kind of law " + kind);
    };
  }
}
