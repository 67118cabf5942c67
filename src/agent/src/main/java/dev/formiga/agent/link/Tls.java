package dev.formiga.agent.link;

import dev.formiga.runtime.UnusableFileException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Sets up TLS from the PEM files that OpenSSL writes and brokers use. */
public final class Tls {
  private static final int MAX_BYTES = 1 << 22;
  private static final Pattern COMMON_NAME = Pattern.compile("(?:^|(?<!\\\\),)CN=([^,]+)");
  private static final Pattern KEY = Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]+)-----END");
  private static final Pattern CERTIFICATE =
      Pattern.compile("-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----");

  private Tls() {}

  /**
   * Returns a context with the authorities that a client trusts, and the certificate that it
   * presents.
   *
   * @param authorities the only ones to trust, or null for the system's
   * @param certificate the client's own, followed by its chain, or null to show none
   * @param key its unencrypted PKCS #8 key, or null if that is in the certificate's file
   */
  public static SSLContext context(
      @Nullable Path authorities, @Nullable Path certificate, @Nullable Path key)
      throws IOException {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(
          certificate == null ? null : identity(certificate, key == null ? certificate : key),
          authorities == null ? null : trust(authorities),
          null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IOException("TLS cannot be set up: " + e.getMessage(), e);
    }
  }

  /** The common name in a file's first certificate, or null if it has none. */
  public static @Nullable String commonName(Path certificate) throws IOException {
    String subject =
        ((X509Certificate) certificates(certificate)[0]).getSubjectX500Principal().getName();
    Matcher name = COMMON_NAME.matcher(subject);
    return name.find() ? name.group(1) : null;
  }

  private static TrustManager[] trust(Path file) throws IOException, GeneralSecurityException {
    KeyStore store = emptyStore();
    for (Certificate one : certificates(file)) store.setCertificateEntry("ca" + store.size(), one);
    var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return factory.getTrustManagers();
  }

  private static KeyManager[] identity(Path certificate, Path key)
      throws IOException, GeneralSecurityException {
    Certificate[] chain = certificates(certificate);
    KeyStore store = emptyStore();
    store.setKeyEntry(
        "client", key(key, chain[0].getPublicKey().getAlgorithm()), new char[0], chain);
    var factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    factory.init(store, new char[0]);
    return factory.getKeyManagers();
  }

  private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    return store;
  }

  private static Certificate[] certificates(Path file) throws IOException {
    StringBuilder blocks = new StringBuilder();
    CERTIFICATE
        .matcher(read(file))
        .results()
        .forEach(block -> blocks.append(block.group()).append('\n'));
    String fix = "Give a PEM file with a block that begins -----BEGIN CERTIFICATE-----";
    if (blocks.isEmpty()) throw new UnusableFileException(file, "it holds no certificate", fix);
    try {
      var in = new ByteArrayInputStream(blocks.toString().getBytes(StandardCharsets.ISO_8859_1));
      return CertificateFactory.getInstance("X.509")
          .generateCertificates(in)
          .toArray(Certificate[]::new);
    } catch (CertificateException e) {
      throw new UnusableFileException(file, "a certificate in it is damaged", fix);
    }
  }

  private static PrivateKey key(Path file, String algorithm) throws IOException {
    Matcher block = KEY.matcher(read(file));
    if (!block.find()) {
      throw new UnusableFileException(
          file,
          "it holds no unencrypted PKCS #8 key",
          "Convert the key with: openssl pkey -in OLD.key -out NEW.key");
    }
    try {
      var encoded = new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(block.group(1)));
      return KeyFactory.getInstance(algorithm).generatePrivate(encoded);
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new UnusableFileException(
          file,
          "it is not the " + algorithm + " key that the certificate needs",
          "Give the key that the certificate was made for");
    }
  }

  private static String read(Path file) throws IOException {
    if (Files.isDirectory(file))
      throw new FileSystemException(file.toString(), null, "it is a folder");
    try (var in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES)
        throw new UnusableFileException(file, "it is over 4 MB", "Give a PEM file");
      return new String(bytes, StandardCharsets.ISO_8859_1);
    }
  }
}
