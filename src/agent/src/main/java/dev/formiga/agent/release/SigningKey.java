package dev.formiga.agent.release;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.formiga.runtime.UnusableFileException;
import dev.formiga.runtime.files.AtomicFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.List;

/** The Ed25519 key that signs releases. */
public final class SigningKey {
  private final PrivateKey key;
  private final TrustedKey trusted;

  private SigningKey(PrivateKey key, TrustedKey trusted) {
    this.key = key;
    this.trusted = trusted;
  }

  /** A new key, from the system's entropy. */
  public static SigningKey generate() {
    try {
      KeyPair pair = KeyPairGenerator.getInstance(TrustedKey.ALGORITHM).generateKeyPair();
      return new SigningKey(pair.getPrivate(), new TrustedKey(pair.getPublic()));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this Java has no Ed25519", e);
    }
  }

  /** Reads NAME.key. */
  public static SigningKey load(Path file) throws IOException {
    KeyFile text = KeyFile.read(file);
    if (!text.has(KeyFile.PRIVATE)) {
      throw new UnusableFileException(file, "this is a public key", "Give the .key file");
    }
    try {
      PKCS8EncodedKeySpec encoded = new PKCS8EncodedKeySpec(text.bytes(KeyFile.PRIVATE));
      PrivateKey key = KeyFactory.getInstance(TrustedKey.ALGORITHM).generatePrivate(encoded);
      SigningKey pair = new SigningKey(key, TrustedKey.read(text));
      if (pair.trusted.hasSigned(pair.sign(new byte[1]))) return pair;
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw text.damaged();
    }
    throw text.damaged();
  }

  /** Returns the public key, which agents are given. */
  public TrustedKey trusted() {
    return trusted;
  }

  /** Writes the private file, for its owner alone, and the public one. Neither may exist. */
  public void save(Path privateFile, Path publicFile) throws IOException {
    for (Path file : List.of(privateFile, publicFile)) {
      if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
        throw new UnusableFileException(
            file, "it exists, and a key is never overwritten", "Choose another name");
      }
      AtomicFile.checkTarget(file);
    }
    createPrivate(
        privateFile, KeyFile.HEADER + KeyFile.block(KeyFile.PRIVATE, key) + trusted.block());
    byte[] text = (KeyFile.HEADER + trusted.block()).getBytes(US_ASCII);
    AtomicFile.write(publicFile, out -> out.write(text));
  }

  /** The body, followed by its signature. */
  byte[] sign(byte[] body) {
    try {
      Signature signer = Signature.getInstance(TrustedKey.ALGORITHM);
      signer.initSign(key);
      signer.update(body);
      int length = body.length + TrustedKey.SIGNATURE_BYTES;
      return ByteBuffer.allocate(length).put(body).put(signer.sign()).array();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this Java has no Ed25519", e);
    }
  }

  private static void createPrivate(Path file, String text) throws IOException {
    // On POSIX systems a temporary file is born with mode 600. Windows has access lists instead.
    Path partial = Files.createTempFile(file.toAbsolutePath().resolveSibling("."), ".formiga-", "");
    try {
      AclFileAttributeView acl = Files.getFileAttributeView(partial, AclFileAttributeView.class);
      if (acl != null) {
        AclEntry.Builder owner = AclEntry.newBuilder().setType(AclEntryType.ALLOW);
        owner.setPrincipal(acl.getOwner()).setPermissions(AclEntryPermission.values());
        acl.setAcl(List.of(owner.build()));
      }
      Files.writeString(partial, text, US_ASCII, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      Files.move(partial, file); // With no option, this refuses to replace a file.
      AtomicFile.forceFolderOf(file);
    } finally {
      Files.deleteIfExists(partial);
    }
  }
}
