package dev.formiga.agent.release;

import dev.formiga.agent.release.transfer.FileManifest;
import org.jspecify.annotations.Nullable;

/** One file of a release whose signature has been checked, with the message that proves it. */
final class VerifiedRelease {
  final TrustedKey key;
  final byte[] message;
  final Release release;
  final FileManifest manifest;

  /** The file that the release asks for. Throws as {@link Release#open} does. */
  VerifiedRelease(byte[] message, TrustedKey key, String fleet) {
    this.key = key;
    this.message = message;
    this.release = Release.open(message, key, fleet);
    this.manifest = release.manifest();
  }

  private VerifiedRelease(VerifiedRelease whole, FileManifest manifest) {
    this.key = whole.key;
    this.message = whole.message;
    this.release = whole.release;
    this.manifest = manifest;
  }

  long number() {
    return release.number();
  }

  String digest() {
    return manifest.digest();
  }

  /** Whether it is one of the files that came before the one that the release asks for. */
  boolean isEarlier() {
    return !digest().equals(release.manifest().digest());
  }

  /** The file of the same release that has this digest, if it lists one. */
  @Nullable VerifiedRelease file(String digest) {
    for (FileManifest listed : release.manifests()) {
      if (listed.digest().equals(digest)) return new VerifiedRelease(this, listed);
    }
    return null;
  }
}
