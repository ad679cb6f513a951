#include "ui.h"

#include "fonts.h"

#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>
#if __has_include(<backends/imgui_impl_sdl2.h>)
#include <backends/imgui_impl_sdl2.h>
#else
#include <backends/imgui_impl_sdl.h>
#endif

#include <algorithm>
#include <cmath>
#include <cstdarg>
#include <string>
#include <vector>

static const float FONT_SIZE = 15;
enum { FRAMES_TO_FOCUS = 4 };

/* ImGui's own state is global too. */
static struct {
    SDL_Window *window;
    float scale;
    ImFontGlyphRangesBuilder *characters;
    ImVector<ImWchar> *ranges;
    float font_density; /* what the font was built for, or 0 if it has to be built again */
    int panel_depth;
    bool has_moved, has_pressed; /* since the last frame */
    ImVec2 pointer;
    bool is_button_down;
    Uint16 modifiers;
    const char *focused;    /* the field that is to get the keyboard */
    int frames_until_focus; /* it takes ImGui a few to move the keyboard there */
    bool holds_keyboard;    /* a field, a dialog or an open dropdown did, in the last frame */
} ui;

static ImVec4 floats(ui_color color) {
    return ImGui::ColorConvertU32ToFloat4(SDL_Swap32(color));
}

static ImVec2 vector(ui_point point) {
    return {point.x, point.y};
}

/* ---- Frames ---- */

static void set_style(float scale) {
    static const struct {
        ui_color color;
        std::initializer_list<ImGuiCol> uses;
    } palette[] = {
        {UI_TEXT, {ImGuiCol_Text}},
        {UI_DIM, {ImGuiCol_TextDisabled}},
        {UI_PANEL, {ImGuiCol_WindowBg, ImGuiCol_PopupBg}},
        {UI_WELL, {ImGuiCol_ChildBg}},
        {0x00000000, {ImGuiCol_ScrollbarBg}},
        {UI_BUTTON, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_HeaderHovered, ImGuiCol_Border, ImGuiCol_Separator}},
        {UI_FAINT, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_ScrollbarGrab}},
        {UI_CHOSEN, {ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_ButtonActive, ImGuiCol_SliderGrab}},
        {UI_ACCENT, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram}}};
    ImGuiStyle &style = ImGui::GetStyle();
    for (const auto &entry : palette)
        for (ImGuiCol use : entry.uses) style.Colors[use] = floats(entry.color);
    style.WindowPadding = {10, 10};
    style.FramePadding = {7, 4};
    style.ItemSpacing = {6, 6};
    style.FrameRounding = style.GrabRounding = style.ChildRounding = style.PopupRounding = 4;
    style.ScrollbarSize = 11;
    style.ScaleAllSizes(scale);
}

void ui_open(SDL_Window *window, float scale) {
    ui = {};
    ui.window = window;
    ui.scale = scale;
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    set_style(scale);
    ui.ranges = new ImVector<ImWchar>;
    ui.characters = new ImFontGlyphRangesBuilder;
    for (ImWchar character = ' '; character <= '~'; character++) ui.characters->AddChar(character);
    ui_learn("°×·…");
    if (window) ImGui_ImplSDL2_InitForOpenGL(window, SDL_GL_GetCurrentContext());
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

void ui_close(void) {
    ImGui_ImplOpenGL3_Shutdown();
    if (ui.window) ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
    delete ui.characters;
    delete ui.ranges;
}

void ui_learn(const char *text) {
    bool is_ascii = true;
    for (const char *byte = text; *byte; byte++) is_ascii &= !(*byte & 0x80);
    if (is_ascii) return;
    const ImVector<ImU32> before = ui.characters->UsedChars;
    ui.characters->AddText(text);
    if (memcmp(before.Data, ui.characters->UsedChars.Data, (size_t)before.size_in_bytes()) != 0) ui.font_density = 0;
}

static void add_font(const char *path, int face, float scale, void *size) {
    ImFontAtlas *atlas = ImGui::GetIO().Fonts;
    ImFontConfig config;
    config.FontNo = face;
    config.MergeMode = !atlas->Fonts.empty();
    config.OversampleH = 2;
    atlas->AddFontFromFileTTF(path, scale * *static_cast<float *>(size), &config, ui.ranges->Data);
}

static void build_font(float density) {
    std::vector<uint32_t> characters;
    for (uint32_t character = 0; character <= IM_UNICODE_CODEPOINT_MAX; character++)
        if (ui.characters->GetBit(character)) characters.push_back(character);
    ui.ranges->clear();
    ui.characters->BuildRanges(ui.ranges);

    float size = std::round(FONT_SIZE * ui.scale * density);
    ImGui::GetIO().Fonts->Clear();
    fonts_covering(characters.data(), characters.size(), add_font, &size);
    ImGui::GetIO().FontGlobalScale = 1 / density;
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    ImGui_ImplOpenGL3_CreateFontsTexture();
    ui.font_density = density;
}

bool ui_event(const SDL_Event *event) {
    const bool is_button = event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP;
    const bool is_key = event->type == SDL_KEYDOWN || event->type == SDL_KEYUP;
    if (ui.has_pressed || (ui.has_moved && (is_button || event->type == SDL_MOUSEWHEEL))) return false;
    if (event->type == SDL_KEYDOWN && ui.frames_until_focus) return false;
    if (is_key) ui.modifiers = event->key.keysym.mod;
    /* Letters arrive as text, which is queued. */
    const bool is_letter =
        is_key && event->key.keysym.sym >= ' ' && event->key.keysym.sym <= '~' && !(event->key.keysym.mod & KMOD_CTRL);
    ui.has_pressed = is_button || (is_key && !is_letter && ui_has_keyboard());
    if (event->type == SDL_MOUSEMOTION) {
        ui.has_moved = true;
        ui.pointer = {(float)event->motion.x, (float)event->motion.y};
    }
    if (is_button && event->button.button == SDL_BUTTON_LEFT) ui.is_button_down = event->button.state == SDL_PRESSED;
    if (event->type == SDL_TEXTINPUT) ui_learn(event->text.text);
    /* An Enter that has opened a dialog, and is still held, must not end the typing there. */
    const bool is_enter = event->type == SDL_KEYDOWN && event->key.keysym.sym == SDLK_RETURN;
    if (!is_enter || (ui_has_keyboard() && !event->key.repeat)) ImGui_ImplSDL2_ProcessEvent(event);
    return true;
}

bool ui_has_pointer(void) {
    return ImGui::GetIO().WantCaptureMouse;
}

bool ui_has_keyboard(void) {
    return ui.holds_keyboard || (ImGui::GetIO().WantTextInput && ImGui::IsAnyItemActive());
}

bool ui_is_held(SDL_Keymod modifier) {
    return ui.modifiers & modifier;
}

void ui_begin(float width, float height, float density) {
    ImGuiIO &io = ImGui::GetIO();
    ImGui_ImplOpenGL3_NewFrame();
    if (ui.font_density != density) build_font(density);
    if (ui.window) ImGui_ImplSDL2_NewFrame();
#if IMGUI_VERSION_NUM < 18700
    /* These versions ask where the mouse is now, which after a slow frame is not where it clicked. */
    io.MousePos = ui.pointer;
    io.MouseDown[0] = ui.is_button_down;
#endif
    io.DisplaySize = {width, height};
    io.DisplayFramebufferScale = {density, density};
    ui.has_moved = ui.has_pressed = ui.holds_keyboard = false;
    if (ui.frames_until_focus) ui.frames_until_focus--;
    ImGui::NewFrame();
}

void ui_end(void) {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

float ui_em(void) {
    return std::round(FONT_SIZE * ui.scale);
}

float ui_text_width(const char *text) {
    return ImGui::CalcTextSize(text).x;
}

/* ---- Layout ---- */

static void begin_window(const char *label, ui_rect place, float anchor, float rounding, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos({place.x, place.y}, ImGuiCond_Always, {0, anchor});
    ImGui::SetNextWindowSize({place.w, place.h});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, rounding);
    ImGui::Begin(label, nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove | flags);
    ImGui::PopStyleVar();
    ui.panel_depth++;
}

void ui_panel_begin(const char *label, ui_rect place) {
    begin_window(label, place, 0, 0, ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoFocusOnAppearing);
}

/* A progress bar or an error comes at any time, and must not end the typing or the drag that is under way. */
void ui_floating_begin(const char *label, ui_rect place, float anchor) {
    begin_window(label, {place.x, place.y, place.w, 0}, anchor, 0.5f * ui_em(), ImGuiWindowFlags_NoFocusOnAppearing);
}

void ui_panel_end(void) {
    ImGui::End();
    ui.panel_depth--;
}

void ui_dialog_begin(float width, float height) {
    const ImVec2 whole = ImGui::GetIO().DisplaySize, size = {std::fmin(width, whole.x), std::fmin(height, whole.y)};
    ImGui::PushStyleColor(ImGuiCol_WindowBg, floats(0x000000A0));
    ImGui::PushStyleColor(ImGuiCol_ChildBg, floats(UI_PANEL));
    begin_window("dialog", {0, 0, whole.x, whole.y}, 0, 1, 0);
    ImGui::SetCursorPos({std::round((whole.x - size.x) / 2), std::round((whole.y - size.y) / 2)});
    ImGui::BeginChild("contents", size, true);
    ImGui::PopStyleColor(2);
    ui.holds_keyboard = true;
}

void ui_dialog_end(void) {
    ImGui::EndChild();
    ui_panel_end();
}

void ui_scope_begin(int number) {
    ImGui::PushID(number);
}

void ui_scope_end(void) {
    ImGui::PopID();
}

void ui_enable_begin(bool is_enabled) {
    ImGui::BeginDisabled(!is_enabled);
}

void ui_enable_end(void) {
    ImGui::EndDisabled();
}

void ui_list_begin(const char *label, float height) {
    ImGui::BeginChild(label, {0, height});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(0, 0));
}

void ui_list_end(void) {
    ImGui::PopStyleVar();
    ImGui::EndChild();
}

void ui_page_begin(const char *label) {
    ImGui::BeginChild(label, {0, 0}, false, ImGuiWindowFlags_NoBackground);
}

void ui_page_end(void) {
    ImGui::EndChild();
}

void ui_scroll_to_top(void) {
    ImGui::SetScrollY(0);
}

float ui_row_height(void) {
    return std::round(1.45f * ui_em());
}

void ui_rows(int count, int reveal, void (*row)(void *user, int index), void *user) {
    const float top = (float)reveal * ui_row_height(), room = ImGui::GetWindowHeight() - ui_row_height();
    if (reveal != SKEL_NONE && (top < ImGui::GetScrollY() || top > ImGui::GetScrollY() + room))
        ImGui::SetScrollY(top - room / 2);
    ImGuiListClipper clipper;
    for (clipper.Begin(count, ui_row_height()); clipper.Step();)
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; i++) {
            ImGui::PushID(i);
            row(user, i);
            ImGui::PopID();
        }
}

void ui_spacing_begin(float gap) {
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(ImGui::GetStyle().ItemSpacing.x, gap));
}

void ui_spacing_end(void) {
    ImGui::PopStyleVar();
}

void ui_beside(float x) {
    ImGui::SameLine(x);
}

void ui_next_width(float width) {
    ImGui::SetNextItemWidth(width);
}

float ui_left(void) {
    return ImGui::GetCursorScreenPos().x;
}

float ui_width_left(void) {
    return ImGui::GetContentRegionAvail().x;
}

float ui_height_left(void) {
    return ImGui::GetContentRegionAvail().y;
}

float ui_width_shared(int count) {
    return std::floor((ui_width_left() - (float)(count - 1) * ImGui::GetStyle().ItemSpacing.x) / (float)count);
}

/* ---- Widgets ---- */

/* ImGui would also break a line at the point of a number, and before a comma. */
static void break_at_spaces(char *text, float width) {
    char *line = text, *space = nullptr;
    for (char *at = text;; at++) {
        if (*at && *at != ' ' && *at != '\n') continue;
        if (space && ImGui::CalcTextSize(line, at).x > width) {
            *space = '\n';
            line = space + 1;
        }
        if (!*at) return;
        space = *at == ' ' ? at : nullptr;
        if (!space) line = at + 1;
    }
}

__attribute__((format(printf, 3, 0))) static void show_text(ui_color color, bool wraps, const char *format,
                                                            va_list arguments) {
    char text[2048];
    vsnprintf(text, sizeof text, format, arguments);
    ui_learn(text);
    if (wraps) break_at_spaces(text, ui_width_left());
    ImGui::PushStyleColor(ImGuiCol_Text, floats(color));
    ImGui::PushTextWrapPos(wraps ? 0 : -1);
    ImGui::TextUnformatted(text);
    ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
}

void ui_text(ui_color color, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    show_text(color, false, format, arguments);
    va_end(arguments);
}

void ui_paragraph(ui_color color, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    show_text(color, true, format, arguments);
    va_end(arguments);
}

void ui_heading(const char *label) {
    ImGui::Dummy({0, 0.2f * ui_em()});
    ui_text(UI_ACCENT, "%s", label);
}

void ui_caption(const char *text) {
    ImGui::AlignTextToFramePadding();
    ui_text(UI_DIM, "%s", text);
    ImGui::SameLine(std::fmax(6.2f * ui_em(), ui_text_width(text) + 1.2f * ui_em()));
    ImGui::SetNextItemWidth(-1);
}

void ui_tooltip(const char *text) {
    if (!ImGui::IsItemHovered() || ImGui::IsItemActive()) return;
    ui_learn(text);
    ImGui::SetTooltip("%s", text);
}

void ui_progress(float fraction) {
    ImGui::ProgressBar(fraction, {-1, 0.4f * ui_em()}, "");
}

bool ui_button(const char *label, float width, bool is_on) {
    for (ImGuiCol use : {ImGuiCol_Button, ImGuiCol_ButtonHovered})
        ImGui::PushStyleColor(use, ImGui::GetStyleColorVec4(is_on ? ImGuiCol_ButtonActive : use));
    const bool pressed = ImGui::Button(label, {width, 0});
    ImGui::PopStyleColor(2);
    return pressed;
}

bool ui_checkbox(const char *label, bool *value) {
    return ImGui::Checkbox(label, value);
}

bool ui_slider(const char *label, float *value, float low, float high, const char *format, bool logarithmic) {
    return ImGui::SliderFloat(label, value, low, high, format,
                              ImGuiSliderFlags_AlwaysClamp |
                                  (logarithmic ? ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_NoRoundToFormat : 0));
}

bool ui_field(const char *label, const char *hint, char *buffer, size_t size) {
    if (ui.frames_until_focus == FRAMES_TO_FOCUS - 1 && strcmp(label, ui.focused) == 0) ImGui::SetKeyboardFocusHere();
    ui_learn(buffer);
    ImGui::SetNextItemWidth(-1);
    const bool changed = ImGui::InputTextWithHint(label, hint, buffer, size, ImGuiInputTextFlags_AutoSelectAll);
    ui.holds_keyboard |= ImGui::IsItemActive();
    return changed;
}

bool ui_number(const char *label, float *value, const char *format) {
    const float before = *value;
    ImGui::InputFloat(label, value, 0, 0, format, ImGuiInputTextFlags_EnterReturnsTrue);
    ui.holds_keyboard |= ImGui::IsItemActive();
    if (!std::isfinite(*value)) *value = before;
    return *value != before;
}

void ui_focus(const char *label) {
    ui.focused = label;
    ui.frames_until_focus = FRAMES_TO_FOCUS;
}

bool ui_was_entered(void) {
    return ImGui::IsItemDeactivated() && ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Enter));
}

bool ui_segments(const char *label, int *choice, const char *const *labels, int count) {
    const float gap = 2 * ui.scale;
    float spare = ImGui::CalcItemWidth() - gap * (float)(count - 1);
    for (int i = 0; i < count; i++) spare -= ui_text_width(labels[i]);
    const int before = *choice;
    ImGui::PushID(label);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2(0, ImGui::GetStyle().FramePadding.y));
    for (int i = 0; i < count; i++) {
        if (i) ImGui::SameLine(0, gap);
        ImGui::PushID(i);
        if (ui_button(labels[i], std::floor(ui_text_width(labels[i]) + spare / (float)count), i == before)) *choice = i;
        ImGui::PopID();
    }
    ImGui::PopStyleVar();
    ImGui::PopID();
    return *choice != before;
}

/* ImGui's own would take a name with "##" in it for an id, and cut it there. */
bool ui_dropdown(const char *label, int *choice, const char *const *texts, int count) {
    const int before = *choice;
    const ImVec2 corner = ImGui::GetCursorScreenPos(), padding = ImGui::GetStyle().FramePadding;
    const float height = ImGui::GetFrameHeight(), right = corner.x + ImGui::CalcItemWidth() - height;
    if (ImGui::BeginCombo(label, nullptr, ImGuiComboFlags_HeightLarge)) {
        for (int i = 0; i < count; i++) {
            const ImVec2 row = ImGui::GetCursorScreenPos();
            ImGui::PushID(i);
            if (ImGui::Selectable("##choice", i == before)) *choice = i;
            if (i == before) ImGui::SetItemDefaultFocus();
            ImGui::PopID();
            ImGui::SameLine();
            ImGui::SetCursorScreenPos(row);
            ui_text(UI_TEXT, "%s", texts[i]);
        }
        ui.holds_keyboard = true;
        if (ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape))) ImGui::CloseCurrentPopup();
        ImGui::EndCombo();
    }
    ui_label_within({corner.x + padding.x, corner.y, right - corner.x - padding.x, height}, UI_TEXT, texts[*choice]);
    return *choice != before;
}

ui_area ui_last_area(void) {
    const ImVec2 corner = ImGui::GetItemRectMin(), size = ImGui::GetItemRectSize(), pointer = ImGui::GetMousePos();
    const bool is_hovered = ImGui::IsItemHovered(), was_released = ImGui::IsItemDeactivated();
    return {{corner.x, corner.y, size.x, size.y},
            {pointer.x, pointer.y},
            is_hovered,
            ImGui::IsItemActive(),
            was_released && is_hovered,
            ImGui::IsItemActivated(),
            was_released,
            is_hovered && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)};
}

ui_area ui_reserve(const char *label, float width, float height) {
    ImGui::InvisibleButton(label, {std::fmax(width, 1.0f), height > 0 ? height : ImGui::GetFrameHeight()});
    return ui_last_area();
}

bool ui_splitter(const char *label, ui_rect place, ui_point *pointer) {
    const ImVec2 cursor = ImGui::GetCursorScreenPos();
    ImGui::PushClipRect({place.x, place.y}, {place.x + place.w, place.y + place.h}, false);
    ImGui::SetCursorScreenPos({place.x, place.y});
    const ui_area edge = ui_reserve(label, place.w, place.h);
    if (edge.is_hovered || edge.is_held) {
        ImGui::SetMouseCursor(place.w > place.h ? ImGuiMouseCursor_ResizeNS : ImGuiMouseCursor_ResizeEW);
        ui_fill(place, UI_CHOSEN, 0);
    }
    ImGui::PopClipRect();
    ImGui::SetCursorScreenPos(cursor);
    *pointer = edge.pointer;
    return edge.is_held;
}

void ui_point_sideways(void) {
    ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
}

/* Names in a pack often differ only at their ends, so it is the middle that is left out. */
static std::string shortened(const std::string &text, float width) {
    const auto is_inside_letter = [&](size_t at) { return (text[at] & 0xC0) == 0x80; };
    std::string shown = text;
    for (size_t kept = std::min<size_t>(text.size() / 2, 100); kept && ui_text_width(shown.c_str()) > width; kept--) {
        size_t head = kept - 1, tail = text.size() - kept;
        while (head && is_inside_letter(head)) head--;
        while (is_inside_letter(tail)) tail++;
        shown = text.substr(0, head) + "…" + text.substr(tail);
    }
    return shown;
}

void ui_name(ui_color color, const char *text) {
    const std::string shown = shortened(text, ui_width_left());
    ui_text(color, "%s", shown.c_str());
    if (shown != text) ui_tooltip(text);
}

ui_click ui_row(const ui_item *item) {
    const ui_area row = ui_reserve("row", ui_width_left(), ui_row_height());
    const float em = ui_em(), left = row.place.x + item->indent, middle = row.place.y + row.place.h / 2;
    if (item->is_selected || row.is_hovered) ui_fill(row.place, item->is_selected ? UI_CHOSEN : 0x2A2E36FF, 0.2f * em);
    const float x = left - 0.55f * em, r = 0.22f * em;
    if (item->branch == UI_OPEN) ui_triangle({x - r, middle - r}, {x + r, middle - r}, {x, middle + r}, UI_DIM);
    if (item->branch == UI_CLOSED) ui_triangle({x - r, middle - r}, {x + r, middle}, {x - r, middle + r}, UI_DIM);

    const float right = row.place.x + row.place.w - (item->note ? ui_text_width(item->note) + 0.5f * em : 0);
    if (item->note) ui_label({right, middle - em / 2}, item->is_selected ? UI_TEXT : UI_DIM, item->note);
    const float room = right - 0.3f * em - left;
    ui_label_within({left, row.place.y, room, row.place.h}, item->color, shortened(item->text, room).c_str());
    if (!row.was_clicked) return UI_NO_CLICK;
    return item->branch != UI_LEAF && row.pointer.x < left ? UI_CLICK_ON_BRANCH : UI_CLICK;
}

/* ---- Drawing ---- */

static ImDrawList *sheet() {
    return ui.panel_depth ? ImGui::GetWindowDrawList() : ImGui::GetBackgroundDrawList();
}

void ui_line(ui_point from, ui_point to, ui_color color, float thickness) {
    sheet()->AddLine(vector(from), vector(to), SDL_Swap32(color), thickness * ui.scale);
}

void ui_path(const ui_point *points, int count, ui_color color, float thickness) {
    for (int i = 0; i < count; i++) sheet()->PathLineTo(vector(points[i]));
    sheet()->PathStroke(SDL_Swap32(color), 0, thickness * ui.scale);
}

void ui_diamond(ui_point center, float radius, ui_color color) {
    sheet()->AddNgonFilled(vector(center), radius, SDL_Swap32(color), 4);
}

void ui_disc(ui_point center, float radius, ui_color color) {
    sheet()->AddCircleFilled(vector(center), radius, SDL_Swap32(color));
}

void ui_fill(ui_rect place, ui_color color, float rounding) {
    sheet()->AddRectFilled({place.x, place.y}, {place.x + place.w, place.y + place.h}, SDL_Swap32(color), rounding);
}

void ui_triangle(ui_point a, ui_point b, ui_point c, ui_color color) {
    sheet()->AddTriangleFilled(vector(a), vector(b), vector(c), SDL_Swap32(color));
}

void ui_label(ui_point top_left, ui_color color, const char *text) {
    ui_learn(text);
    sheet()->AddText(vector(top_left), SDL_Swap32(color), text);
}

void ui_label_within(ui_rect place, ui_color color, const char *text) {
    if (place.w <= 0) return;
    sheet()->PushClipRect({place.x, place.y}, {place.x + place.w, place.y + place.h}, true);
    ui_label({place.x, std::round(place.y + (place.h - ui_em()) / 2)}, color, text);
    sheet()->PopClipRect();
}
