/* Reads what VRM 0, VRM 1 and VRM animation add to glTF. All three become one JSON object, the avatar, in VRM 1's
 * words: docs/vrm.md describes it. */
#ifndef SKEL_VRM_H
#define SKEL_VRM_H

#include "document/avatar.h"
#include "gltf/read/reader.h"

bool is_vrm(const gltf_reader *r);

/* Adds the credit, the expressions' tracks and the avatar. It comes after the nodes, and before the animations. */
void read_vrm(gltf_reader *r);

/* Fills an empty avatar from VRM 0's extension, with the file's numbers for its nodes (upgrade.c). */
void upgrade_vrm0(gltf_reader *r, item old, json_t *avatar);

/* Gives the document the body that an avatar's bones make, while they have the file's numbers (humanoid.c). */
void read_humanoid(gltf_reader *r, item bones);

/* Puts names in place of the avatar's numbers, and its lengths in metres. `numbered` is how it is now (names.c). */
void name_avatar(gltf_reader *r, item numbered, json_t *avatar);

/* ---- json.c. Each returns the value, which the first two take over. ---- */

json_t *vrm_put(gltf_reader *r, json_t *object, const char *key, json_t *value);
json_t *vrm_append(gltf_reader *r, json_t *object, const char *list, json_t *value);

/* Does nothing if `from` is absent. */
json_t *vrm_copy(gltf_reader *r, json_t *object, const char *key, item from);

/* The object under a key, which is added if need be. */
json_t *vrm_object(gltf_reader *r, json_t *object, const char *key);

#endif
