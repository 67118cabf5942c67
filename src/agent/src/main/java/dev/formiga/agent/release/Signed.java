package dev.formiga.agent.release;

import org.jspecify.annotations.Nullable;

/** One file of a release whose signature has been checked, with the message that proves it. */
final class Signed {
  final TrustedKey key;
  final byte[] message;
  final Release release;
  final Parcel parcel;

  /** The file that the release asks for. Throws as {@link Release#open} does. */
  Signed(byte[] message, TrustedKey key, String fleet) {
    this.key = key;
    this.message = message;
    this.release = Release.open(message, key, fleet);
    this.parcel = release.parcel();
  }

  private Signed(Signed whole, Parcel parcel) {
    this.key = whole.key;
    this.message = whole.message;
    this.release = whole.release;
    this.parcel = parcel;
  }

  long number() {
    return release.number();
  }

  String digest() {
    return parcel.digest();
  }

  /** Whether it is one of the files that came before the one that the release asks for. */
  boolean isEarlier() {
    return !digest().equals(release.parcel().digest());
  }

  /** The file of the same release that has this digest, if it lists one. */
  @Nullable Signed file(String digest) {
    for (Parcel listed : release.parcels()) {
      if (listed.digest().equals(digest)) return new Signed(this, listed);
    }
    return null;
  }
}
