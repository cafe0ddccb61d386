// An audio worklet that hands on the microphone's sound in blocks of 16-bit samples.

const BLOCK_SECONDS = 0.1;

class Recorder extends AudioWorkletProcessor {
  block = new Int16Array(Math.round(sampleRate * BLOCK_SECONDS));
  filled = 0;

  process([[samples = []]]) {
    for (const sample of samples) {
      this.block[this.filled++] = Math.max(-1, Math.min(1, sample)) * 32767;
      if (this.filled < this.block.length) continue;
      this.port.postMessage(this.block);
      this.filled = 0;
    }
    return true;
  }
}

registerProcessor("recorder", Recorder);
