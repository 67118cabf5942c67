package dev.formiga.agent.release;

import dev.formiga.runtime.codec.Decoder;
import org.jspecify.annotations.NullMarked;

/** Lets the fuzzer reach the release parser, which otherwise sits behind a signature. */
@NullMarked
public final class Unsigned {
  private Unsigned() {}

  /** Reads a release's body. */
  public static Release decode(byte[] body) {
    return Release.decode(Decoder.of(body));
  }
}
