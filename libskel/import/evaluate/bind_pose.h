/* The pose in which a document's rig was built, as against the one that its nodes happen to be in, and its body. */
#ifndef SKEL_BIND_POSE_H
#define SKEL_BIND_POSE_H

#include "document/document.h"
#include "retarget/reference.h"

/* The nodes, with where the skins have bound them. It is not yet complete. */
plan_rig document_plan_rig(load *ld, const document *doc);

/* The same with each node's `local` and `model` in the bind pose. A node that no skin binds is as at rest in its
 * parent. */
plan_joint *document_bind_pose(load *ld, const document *doc);

/* Visits enough of the visible vertices to show a model's shape, each with the entry that moves it most. */
typedef void flesh_visitor(void *context, const doc_entry *heaviest, const float *point);
void document_visit_flesh(load *ld, const document *doc, flesh_visitor *visit, void *context);

/* Gives a complete rig its flesh. Hidden meshes count, so that hiding one changes no body map and no clip. */
void document_add_flesh(load *ld, const document *doc, plan_rig *rig);

/* Gives a rig with flesh the body that is found in it, as the document corrects that (body.c). */
void document_find_body(load *ld, const document *doc, plan_rig *rig);

#endif
