package dev.formiga.runtime;

import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.codec.Encoder;
import dev.formiga.runtime.codec.Sha256;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;

/**
 * What a controller was designed from. An agent never looks inside the model, which stays a view of
 * the file's bytes.
 */
public final class Origin implements Encoder.Encodable {
  private final byte[] fingerprint;
  private final ByteBuffer model;

  /**
   * Keeps both arguments, which must not change afterwards.
   *
   * @param fingerprint a SHA-256 that names the design
   * @param model the compressed model and objective, or no bytes if the controller carries none
   */
  public Origin(byte[] fingerprint, ByteBuffer model) {
    Decoder.require(fingerprint.length == Sha256.BYTES, "a fingerprint has the wrong length");
    this.fingerprint = fingerprint;
    this.model = model.asReadOnlyBuffer();
  }

  static Origin read(Decoder in) {
    byte[] fingerprint = new byte[Sha256.BYTES];
    in.bytes(fingerprint.length).get(fingerprint);
    return new Origin(fingerprint, in.bytes(in.count(1)));
  }

  /** The fingerprint of the design, in hexadecimal. */
  public String fingerprint() {
    return HexFormat.of().formatHex(fingerprint);
  }

  /** A view of the compressed model, which is empty if the controller carries none. */
  public ByteBuffer model() {
    return model.duplicate();
  }

  @Override
  public void write(Encoder out) throws IOException {
    byte[] padded = new byte[model.remaining() + (-model.remaining() & 3)];
    model().get(padded, 0, model.remaining());
    out.bytes(fingerprint);
    out.i32(model.remaining());
    out.bytes(padded);
  }
}
