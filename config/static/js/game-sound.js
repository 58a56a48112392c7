// The click of a stone, made on the spot, with a switch that the browser remembers.

const toggle = document.getElementById("sound");
let audio;

try {
  toggle.checked = localStorage.getItem("sound") !== "off";
  toggle.addEventListener("change", () => localStorage.setItem("sound", toggle.checked ? "on" : "off"));
  toggle.closest("label").hidden = false;
} catch {
  // Storage is blocked, so the choice could not be kept: stay silent.
}

export function knock() {
  // Browsers refuse to make a sound before the first click or key.
  if (!toggle.checked || !navigator.userActivation?.hasBeenActive) return;
  audio ??= new AudioContext();
  const now = audio.currentTime;
  const tone = new OscillatorNode(audio, { type: "triangle", frequency: 520 });
  const volume = new GainNode(audio, { gain: 0.25 });
  tone.frequency.exponentialRampToValueAtTime(180, now + 0.06);
  volume.gain.exponentialRampToValueAtTime(0.001, now + 0.08);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(now + 0.09);
}
