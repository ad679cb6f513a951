// A photographer's three lamps and a soft sky. They travel with the camera and are infinitely far away, so they suit
// a model of any size from any side. Directions are in view space, and light is linear.

const vec3 KEY_DIRECTION = normalize(vec3(-0.45, 0.55, 0.7));
const vec3 KEY_COLOR = vec3(0.78, 0.74, 0.68);
const vec3 FILL_DIRECTION = normalize(vec3(0.8, 0.05, 0.6));
const vec3 FILL_COLOR = vec3(0.13, 0.15, 0.19);
const vec3 RIM_DIRECTION = normalize(vec3(0.7, 0.45, -0.55));
const vec3 RIM_COLOR = vec3(0.4, 0.44, 0.5);
const vec3 SKY_COLOR = vec3(0.18, 0.19, 0.22);
const vec3 GROUND_COLOR = vec3(0.19, 0.165, 0.14);

// The light that a white, matt surface gives back. It is nowhere zero, and nowhere much above one.
vec3 studio_diffuse(vec3 normal) {
    return mix(GROUND_COLOR, SKY_COLOR, 0.5 + 0.5 * normal.y) + KEY_COLOR * max(dot(normal, KEY_DIRECTION), 0.0) +
           FILL_COLOR * max(dot(normal, FILL_DIRECTION), 0.0) + RIM_COLOR * max(dot(normal, RIM_DIRECTION), 0.0);
}

// The little that any surface reflects whatever its colour. It shows the shape of a black model.
vec3 studio_sheen(vec3 normal) {
    const vec3 halfway = normalize(KEY_DIRECTION + vec3(0.0, 0.0, 1.0));
    float highlight = pow(max(dot(normal, halfway), 0.0), 24.0);
    float grazing = pow(clamp(1.0 - normal.z, 0.0, 1.0), 3.0);
    return 0.03 * highlight * KEY_COLOR + (0.008 + 0.04 * grazing) * studio_diffuse(normal);
}
