package dev.formiga.agent.release;

import dev.formiga.runtime.UnusableFileException;
import dev.formiga.runtime.codec.Sha256;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;

/** The public half of a release key. */
public final class TrustedKey {
  static final String ALGORITHM = "Ed25519";
  static final int SIGNATURE_BYTES = 64;

  private final PublicKey key;
  private final String id;

  TrustedKey(PublicKey key) {
    this.key = key;
    this.id = Sha256.hex(key.getEncoded()).substring(0, 16);
  }

  /** Reads NAME.pub. A private key is refused, since it must not be handed to agents. */
  public static TrustedKey load(Path file) throws IOException {
    KeyFile text = KeyFile.read(file);
    if (text.has(KeyFile.PRIVATE)) {
      throw new UnusableFileException(
          file, "this is a private key", "Give the .pub file, and keep this one off the agents");
    }
    return read(text);
  }

  static TrustedKey read(KeyFile text) throws UnusableFileException {
    try {
      X509EncodedKeySpec encoded = new X509EncodedKeySpec(text.bytes(KeyFile.PUBLIC));
      PublicKey key = KeyFactory.getInstance(ALGORITHM).generatePublic(encoded);
      // This refuses a point that is off the curve.
      Signature.getInstance(ALGORITHM).initVerify(key);
      return new TrustedKey(key);
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw text.damaged();
    }
  }

  /** Sixteen hexadecimal digits that name the key in topics and reports. */
  public String id() {
    return id;
  }

  String block() {
    return KeyFile.block(KeyFile.PUBLIC, key);
  }

  /** Whether the message ends with this key's signature of all that comes before. */
  boolean hasSigned(byte[] message) {
    int length = message.length - SIGNATURE_BYTES;
    if (length < 0) return false;
    try {
      Signature verifier = Signature.getInstance(ALGORITHM);
      verifier.initVerify(key);
      verifier.update(message, 0, length);
      return verifier.verify(message, length, SIGNATURE_BYTES);
    } catch (GeneralSecurityException e) {
      return false; // The JDK throws for a signature that is not well formed.
    }
  }
}
