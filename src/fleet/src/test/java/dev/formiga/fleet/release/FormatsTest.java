package dev.formiga.fleet.release;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.formiga.agent.release.Release;
import dev.formiga.agent.release.SigningKey;
import dev.formiga.agent.release.TrustedKey;
import dev.formiga.agent.release.transfer.FileManifest;
import dev.formiga.runtime.UnusableFileException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Key files, releases and the state folder, with a sample of each version. */
class FormatsTest {
  private static final Path SAMPLES =
      Path.of(System.getProperty("formiga.root"), "src/fleet/src/test/resources/version-1");
  private static final String RUNNING =
      "e166bcd30a90cd4f13a7876f76ac97e2270ad739efe17c93fa4c6f457408561b";
  private static final String STAGED =
      "9d53d748c4672e6f5f9ef273eed2e938edf23980ccc1f078589d99b0d7944658";

  @TempDir Path folder;

  @Test
  void aVersion1KeySignsAVersion1ReleaseAsItDid() throws IOException {
    SigningKey key = SigningKey.load(SAMPLES.resolve("sample.private"));
    assertEquals("1512822e440da773", key.trusted().id());
    Release release = Release.open(message(), trusted(), Device.FLEET);
    assertEquals(
        List.of(STAGED, RUNNING), release.manifests().stream().map(FileManifest::digest).toList());
    assertArrayEquals(message(), release.sign(key)); // Ed25519 is deterministic
  }

  @Test
  void aVersion2ReleaseGivesTheLengthOfEachFilesChunks() throws IOException {
    byte[] message = Files.readAllBytes(SAMPLES.resolveSibling("version-2/sample.release"));
    Release release = Release.open(message, trusted(), Device.FLEET);
    assertEquals(List.of(9, 2), release.manifests().stream().map(FileManifest::chunks).toList());
    assertArrayEquals(message, release.sign(SigningKey.load(SAMPLES.resolve("sample.private"))));
  }

  @Test
  void aVersion1StateFolderIsTakenUp() throws IOException {
    try (Device device = new Device(copyOfState(), trusted())) {
      assertEquals(RUNNING, device.runs());
      assertEquals(2, device.updater.status().release());
      assertEquals(STAGED, device.afterSilence());
    }
  }

  @Test
  void aFormatFileThatAPowerCutLeftBlankIsWrittenAgain() throws IOException {
    Path state = copyOfState();
    for (int zeros : new int[] {0, 16}) {
      Path format = Files.write(state.resolve("ward/format"), new byte[zeros]);
      try (Device device = new Device(state, trusted())) {
        assertEquals(RUNNING, device.runs());
      }
      assertEquals("formiga-state 1\n", Files.readString(format));
    }
  }

  @Test
  void aNewerStateFolderIsRefusedAndLeftAlone() throws IOException {
    Path state = copyOfState();
    Files.writeString(state.resolve("ward/format"), "formiga-state 2\n");
    assertRefused("newer", () -> new Device(state, trusted()));
    assertTrue(Files.exists(state.resolve("ward/" + STAGED + ".fpc")));
  }

  @Test
  void aReleaseWithAnyByteChangedOrMissingIsRefused() throws IOException {
    TrustedKey key = trusted();
    byte[] message = message();
    for (int i = 0; i < message.length; i += 3) {
      byte[] changed = message.clone();
      changed[i] ^= (byte) (1 << (i % 8));
      for (byte[] bad : List.of(changed, Arrays.copyOf(message, i))) {
        assertThrows(IllegalArgumentException.class, () -> Release.open(bad, key, Device.FLEET));
      }
    }
  }

  @Test
  void aPrivateKeyIsForItsOwnerAloneAndIsNeverOverwritten() throws IOException {
    Path secret = folder.resolve("k.key");
    Path shared = folder.resolve("k.pub");
    SigningKey.generate().save(secret, shared);
    String text = Files.readString(secret);
    assertRefused(
        "never overwritten", () -> SigningKey.generate().save(secret, folder.resolve("x")));
    assertRefused(
        "never overwritten", () -> SigningKey.generate().save(folder.resolve("x"), shared));
    assertEquals(text, Files.readString(secret));
    assertFalse(Files.exists(folder.resolve("x")));
    assertEquals(SigningKey.load(secret).trusted().id(), TrustedKey.load(shared).id());
    assumeTrue(folder.getFileSystem().supportedFileAttributeViews().contains("posix"));
    assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(secret)));
  }

  @Test
  void theWrongKeyFileIsNamedForWhatItIs() throws IOException {
    String text = Files.readString(SAMPLES.resolve("sample.private"));
    assertRefused("is a private key", () -> TrustedKey.load(SAMPLES.resolve("sample.private")));
    assertRefused("is a public key", () -> SigningKey.load(SAMPLES.resolve("sample.pub")));
    assertRefused("not a key file", () -> TrustedKey.load(folder));
    assertRefused("not a key file", () -> load(""));
    assertRefused("newer", () -> load(text.replace("formiga-key 1", "formiga-key 2")));
    assertRefused("damaged", () -> load(text.substring(0, 80)));
    char other = text.charAt(80) == 'A' ? 'B' : 'A';
    assertRefused("damaged", () -> load(text.substring(0, 80) + other + text.substring(81)));
    assertEquals(trusted().id(), load(text.replace("\n", "\r\n")).trusted().id());
  }

  private SigningKey load(String text) throws IOException {
    return SigningKey.load(Files.writeString(folder.resolve("odd.key"), text));
  }

  private static void assertRefused(String words, Executable call) {
    String message = assertThrows(UnusableFileException.class, call).getMessage();
    assertTrue(message.contains(words), message);
  }

  private static TrustedKey trusted() throws IOException {
    return TrustedKey.load(SAMPLES.resolve("sample.pub"));
  }

  private static byte[] message() throws IOException {
    return Files.readAllBytes(SAMPLES.resolve("ward/" + trusted().id() + ".release"));
  }

  private Path copyOfState() throws IOException {
    Path inside = Files.createDirectory(folder.resolve("ward"));
    try (Stream<Path> files = Files.list(SAMPLES.resolve("ward"))) {
      for (Path file : files.toList()) Files.copy(file, inside.resolve(file.getFileName()));
    }
    return folder;
  }
}
