package dev.formiga.runtime;

import dev.formiga.runtime.codec.Sha256;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** Ids and random streams for agents. Agents that shared a stream would act as one. */
public final class RandomStreams {
  private static final SecureRandom ENTROPY = new SecureRandom();

  private RandomStreams() {}

  /** Twelve hexadecimal digits from the system's entropy. */
  public static String newId() {
    return HexFormat.of().toHexDigits(ENTROPY.nextLong(), 12);
  }

  /** A stream that no other agent has, from the system's entropy and the id. */
  public static RandomGenerator distinct(String id) {
    return replay(ENTROPY.nextLong(), id);
  }

  /** A stream that the seed and the id determine. Any other pair gives an unrelated stream. */
  public static RandomGenerator replay(long seed, String id) {
    MessageDigest sha256 = Sha256.begin();
    sha256.update(ByteBuffer.allocate(Long.BYTES).putLong(seed).array());
    byte[] hash = sha256.digest(id.getBytes(StandardCharsets.UTF_8));
    return new SplittableRandom(ByteBuffer.wrap(hash).getLong()).split();
  }
}
