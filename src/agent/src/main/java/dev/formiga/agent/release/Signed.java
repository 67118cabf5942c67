package dev.formiga.agent.release;

/** A release whose signature has been checked, with the message that proves it. */
final class Signed {
  final TrustedKey key;
  final byte[] message;
  final Release release;

  /** Throws as {@link Release#open} does. */
  Signed(byte[] message, TrustedKey key, String fleet) {
    this.key = key;
    this.message = message;
    this.release = Release.open(message, key, fleet);
  }

  long number() {
    return release.number();
  }

  String digest() {
    return release.parcel().digest();
  }
}
