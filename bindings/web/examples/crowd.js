// A crowd that the example game's graph drives. A click makes one attack, and ?count=N sets how many there are.
import { Characters, SkelLoader } from "libskel/three";
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

const count = Number(new URLSearchParams(location.search).get("count") ?? 300);
const radius = 2 + 0.9 * Math.sqrt(count);

const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.setSize(innerWidth, innerHeight);
renderer.shadowMap.enabled = true;
document.body.append(renderer.domElement);

const camera = new THREE.PerspectiveCamera(40, innerWidth / innerHeight, 0.1, 20 * radius);
camera.position.set(0, 0.5 * radius, 1.5 * radius);
new OrbitControls(camera, renderer.domElement);

const sun = new THREE.DirectionalLight(0xffffff, 2.5);
sun.position.set(radius, 2 * radius, radius);
sun.castShadow = true;
sun.shadow.mapSize.setScalar(2048);
Object.assign(sun.shadow.camera, { left: -radius, right: radius, bottom: -radius, top: radius, far: 5 * radius });

const disc = new THREE.CircleGeometry(2 * radius, 64).rotateX(-Math.PI / 2);
const ground = new THREE.Mesh(disc, new THREE.MeshLambertMaterial({ color: 0x7a8a6a }));
ground.receiveShadow = true;

const crowd = new Characters(await new SkelLoader().loadAsync("hero.skel"));
crowd.castShadow = true;
crowd.crowd.ground = 0;
crowd.cullBy(camera, 1);

const scene = new THREE.Scene().add(sun, new THREE.HemisphereLight(0xffffff, 0x554433, 1.2), ground, crowd);
scene.background = new THREE.Color(0x343942);

const staff = new THREE.CylinderGeometry(0.02, 0.02, 1.4).rotateX(Math.PI / 2);
const wood = new THREE.MeshLambertMaterial({ color: 0x6b4423 });
for (let i = 0; i < count; i++) {
  const one = crowd.spawn();
  one.position.setFromCylindricalCoords(radius * Math.sqrt(i / count), 2.4 * i, 0);
  one.rotation.y = 7 * Math.random();
  one.color.setHSL(Math.random(), 0.5, 0.85);
  one.player.set("moving", true).set("z", 0.5 + 2.5 * Math.random() ** 3);
  if (i % 10 === 0) one.node("right_hand").add(new THREE.Mesh(staff, wood));
}

crowd.addEventListener("event", ({ name, edge, character }) => {
  if (name === "hit") character.color.setScalar(edge === "begin" ? 3 : 1);
});

addEventListener("click", ({ clientX, clientY }) => {
  const picker = new THREE.Raycaster();
  picker.setFromCamera(new THREE.Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight), camera);
  const [hit] = picker.intersectObjects([...crowd.characters], false);
  /** @type {import("libskel/three").Character | undefined} */ (hit?.object)?.player.set("attack");
});

const timer = new THREE.Timer();
const ahead = new THREE.Vector3();
renderer.setAnimationLoop((now) => {
  const seconds = Math.min(timer.update(now).getDelta(), 0.1);
  for (const one of crowd.characters) {
    const strays = one.position.length() > 0.9 * radius && one.getWorldDirection(ahead).dot(one.position) > 0;
    if (strays) one.rotation.y += 3 * seconds;
  }
  crowd.update(seconds);
  renderer.render(scene, camera);
});
